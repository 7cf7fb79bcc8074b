/* A response as a file that its server publishes: its name, and whether it is a gzip file. */
#ifndef SWIM_DOWNLOAD_H
#define SWIM_DOWNLOAD_H

#include "base/buf.h"

/*
 * Appends the name to save the body under, if the end of `path` would be wrong. The name is that of
 * Content-Disposition, without folders but otherwise unchecked; or lacks the .gz of a decoded page.
 */
void download_add_name(Buf *out, Str path, Str type, Str headers);

/*
 * Some servers call the gzip of a file such as lib.tar.gz its Content-Encoding. This says whether a
 * response may be one of those, which must not be decoded: see decoder_gives_gzip.
 */
bool download_is_gzip_file(Str path, Str type, Str headers);

#endif
