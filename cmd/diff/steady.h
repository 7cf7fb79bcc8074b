/*
 * --main judges a line partly by its surroundings, so a new menu can tip a doubtful line in or out
 * of the main content. That is no change of the page's.
 */
#ifndef SWIM_STEADY_H
#define SWIM_STEADY_H

#include "base/buf.h"

/*
 * Takes the main text and all of the text of two versions. Removes from the main texts each line
 * that they have differently often although the versions have it equally often.
 */
void steady_main_texts(Buf *mains[2], const Buf wholes[2]);

#endif
