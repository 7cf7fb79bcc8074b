/* What an anchor says. `content` is the source after its start tag, and may run on past its end. */
#ifndef SWIM_ANCHOR_H
#define SWIM_ANCHOR_H

#include "html/tokenizer.h"

/* Replaces `out` with its words and the alt of its images, with single spaces between them. */
Str anchor_text(Str content, bool xml, Buf *out);

/* Whether its text logs out, and whether the title or label in its tag does. */
bool anchor_logs_out(Str content, bool xml, Buf *scratch);
bool anchor_tag_logs_out(const Token *tag, Buf *scratch);

#endif
