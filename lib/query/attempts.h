/* A URL's last attempt, which is not its page if it failed and an earlier one did not. */
#ifndef SWIM_ATTEMPTS_H
#define SWIM_ATTEMPTS_H

#include "query/rows.h"

/* Replaces `out` with the sentence that says why the last attempt had no response, if it had none.
 */
Str rows_last_detail(Rows *rows, const Row *row, Buf *out);

#endif
