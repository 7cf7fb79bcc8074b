/* Reading what a command printed. */
#ifndef SWIM_COMMAND_OUTPUT_H
#define SWIM_COMMAND_OUTPUT_H

#include "extract/page.h"

/*
 * Adds the bare URLs, JSON objects, links and items in `output`, or fails the page. Returns the
 * first line that was taken for a URL but looks like a message or a value; else an empty one.
 */
Str command_output_read(Page *page, Str output);

#endif
