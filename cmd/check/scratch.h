/* A temporary folder that is removed however the program ends, short of kill -9. */
#ifndef SWIM_SCRATCH_H
#define SWIM_SCRATCH_H

/*
 * Makes the folder and returns its path, in a child process. The parent waits for that child and
 * all of its own, removes the folder, and exits as the child did. The caller frees the path.
 */
char *scratch_folder(void);

#endif
