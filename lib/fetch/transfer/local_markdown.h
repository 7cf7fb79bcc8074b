/* A Markdown file as a page for a link check. cmark-gfm reads it, as on GitHub. */
#ifndef SWIM_LOCAL_MARKDOWN_H
#define SWIM_LOCAL_MARKDOWN_H

#include "base/buf.h"

/* The response that holds such a page has this header. */
#define MARKDOWN_HEADER "X-Made-From-Markdown"

/*
 * Appends HTML that has the file's links, images, anchors and raw HTML, and none of its prose.
 * Each stands on the line that it has in the file.
 */
void markdown_outline(Buf *html, Str file);

#endif
