#include "render/option_file.h"

#include "base/error.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { FILE_LIMIT = 32 << 20, READ_SIZE = 64 << 10 };

bool option_file_read(Buf *out, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t count = -1;
	while (fd >= 0 && out->n <= FILE_LIMIT &&
	       (count = read(fd, buf_room(out, READ_SIZE), READ_SIZE)) > 0)
		out->n += (size_t)count;
	int cause = errno;
	if (fd >= 0)
		close(fd);
	if (count < 0)
		return fail("cannot read it: %s", strerror(cause));
	if (out->n > FILE_LIMIT)
		return fail("it is larger than %d MiB", FILE_LIMIT >> 20);
	if (str_starts(buf_str(out), UTF8_BOM))
		buf_drop(out, UTF8_BOM.n);
	return (utf8_valid(buf_str(out)) && str_find(buf_str(out), '\0') == out->n) ||
	       fail("it is not text in UTF-8; save it in that encoding");
}
