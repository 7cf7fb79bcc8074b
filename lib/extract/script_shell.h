/* Knowing a page that is empty until its scripts have run. */
#ifndef SWIM_SCRIPT_SHELL_H
#define SWIM_SCRIPT_SHELL_H

#include "html/document.h"

/* Whether it is HTML with a script, but with no link and no text beyond a word of "Loading". */
bool is_script_shell(const Document *document);

#endif
