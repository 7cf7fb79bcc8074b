/* What a reader sees of a page. */
#ifndef SWIM_TEXT_H
#define SWIM_TEXT_H

#include "base/buf.h"

/*
 * Replaces `title` and `text` with the page's, as valid UTF-8. HTML loses its scripts and styles,
 * runs of white space become one space outside <pre>, and blocks take lines of their own. Plain
 * text is only decoded, and any other type has neither. `headers` and `body` are unescaped.
 */
void page_text(Str type, Str headers, Str body, Buf *title, Buf *text);

/* Appends `text` with one space for each run of white space, and none at the start of a line. */
void text_collapse(Buf *out, Str text);
/* Removes white space from the end. */
void text_trim(Buf *out);

#endif
