/* What makes a link or an item fit to store. swim-extract and swim-mark both ask here. */
#ifndef SWIM_VALID_H
#define SWIM_VALID_H

#include "record/record.h"

/* Checks a parsed link's or item's META and data. If it fails, failure() says why. */
bool finding_check(const Record *record);
/* As finding_check for an item, and replaces `json` with its data as an object. */
bool item_check(const Record *item, Buf *json);

#endif
