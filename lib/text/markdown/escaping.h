/* Writing text, code and URLs so that CommonMark, and GitHub's dialect, read them as they are. */
#ifndef SWIM_ESCAPING_H
#define SWIM_ESCAPING_H

#include "base/buf.h"

typedef enum { MID_LINE, AT_LINE_START, WITHIN_CELL } TextPlace;

/* `touches_markup` says that something other than a space follows. */
void markdown_add_text(Buf *out, Str text, TextPlace place, bool touches_markup);
void markdown_add_code(Buf *out, Str code, bool in_cell);
/* Within a table's cell, a bar must be escaped even where nothing else is. */
void markdown_add_verbatim(Buf *out, Str text, bool in_cell);
/* Whether TeX must be marked as code to reach a typesetter as it is. */
bool markdown_would_change(Str tex);
/* The end of a link or an image, from its closing bracket on. */
void markdown_add_destination(Buf *out, Str url);

/* The length of the longest run of backticks, which a code span or a fence must outdo. */
size_t longest_backticks(Str code);

#endif
