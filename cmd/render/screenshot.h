/* The files of --screenshots. */
#ifndef SWIM_SCREENSHOT_H
#define SWIM_SCREENSHOT_H

#include "base/buf.h"

/* Makes the folder, and fails unless it can be written. */
bool screenshots_prepare(const char *folder);
/* Replaces a page's PNG in one step. Its name, which is put in `name`, depends only on the request.
 */
bool screenshot_save(const char *folder, Str url, Str data, Str png, Buf *name);

#endif
