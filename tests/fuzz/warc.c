/* The reader of WARC files, on any bytes: as they are, and as the block of a sound record. */
#include "cat/importer.h"

#include "base/utf8.h"
#include "record/keys.h"

#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A pipe cannot seek, so the reader recovers from damage in another way there. */
static int holding(Str bytes, bool as_pipe)
{
	int ends[2];
	if (as_pipe && bytes.n <= PIPE_BUF && pipe(ends) == 0 && io_write(ends[1], bytes)) {
		close(ends[1]);
		return ends[0];
	}
	int fd = memfd_create("warc", 0);
	if (!io_write(fd, bytes) || lseek(fd, 0, SEEK_SET) != 0)
		abort();
	return fd;
}

static void import(Str bytes, bool as_pipe)
{
	int input = holding(bytes, as_pipe), output = memfd_create("records", 0);
	dup2(input, STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	Options none = {0};
	import_archives((const char *[]){"-"}, 1, &(PageChoice){.options = &none});
	Buf out = {0};
	size_t size = (size_t)lseek(output, 0, SEEK_END);
	if (pread(output, buf_room(&out, size), size, 0) != (ssize_t)size)
		abort();
	for (Str rest = {out.p, size}; rest.n;) {
		Record record;
		if (!record_parse(&record, str_cut(&rest, '\n')) || record.kind != RECORD_PAGE ||
		    !utf8_valid(record.line) || !meta_check(record.field[F_META], RECORD_PAGE))
			abort();
	}
	close(input);
	close(output);
	buf_free(&out);
}

static void add_record(Buf *out, const char *type, Str head, Str rest)
{
	buf_printf(
		out,
		"WARC/1.1\r\nWARC-Type: %s\r\nWARC-Target-URI: http://h/\r\nContent-Length: %zu\r\n\r\n",
		type, head.n + rest.n);
	buf_add(out, head);
	buf_add(out, rest);
	buf_add(out, S("\r\n\r\n"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str bytes = {(const char *)data, size};
	import(bytes, false);
	import(bytes, true);
	Buf file = {0};
	add_record(&file, "request", S("POST / HTTP/1.1\r\n"), bytes);
	add_record(&file, "response", S("HTTP/1.1 200 OK\r\n"), bytes);
	add_record(&file, "response", S("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"),
		   bytes);
	buf_add(&file, bytes);
	import(buf_str(&file), false);
	buf_free(&file);
	return 0;
}
