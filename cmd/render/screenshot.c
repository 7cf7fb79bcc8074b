#include "render/screenshot.h"

#include "base/error.h"
#include "base/io.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* The name starts with this much of the URL, for a person to know it by. */
enum { READABLE_LENGTH = 80 };

bool screenshots_prepare(const char *folder)
{
	Buf path = {0};
	buf_printf(&path, "%s/.", folder);
	if (*folder)
		io_make_parents(buf_cstr(&path));
	bool ok =
		access(*folder ? buf_cstr(&path) : "", W_OK | X_OK) == 0 ||
		fail("--screenshots: cannot write in the folder '%s': %s", folder, strerror(errno));
	buf_free(&path);
	return ok;
}

static void name_for(Str url, Str data, Buf *name)
{
	Str readable = str_upto(str_from(url, str_find(url, ':')), READABLE_LENGTH);
	for (size_t i = 0; i < readable.n; i++) {
		char c = readable.p[i];
		if (ascii_letter(c) || ascii_digit(c) || (c == '.' && name->n))
			buf_addc(name, c);
		else if (name->n && name->p[name->n - 1] != '-')
			buf_addc(name, '-');
	}
	buf_printf(name, "%s%016llx.png", str_ends(buf_str(name), S("-")) ? "" : "-",
		   (unsigned long long)(str_hash(url) ^ str_hash(data)));
}

bool screenshot_save(const char *folder, Str url, Str data, Str png, Buf *name)
{
	Buf path = {0}, part = {0};
	name_for(url, data, name);
	buf_printf(&path, "%s/%s", folder, buf_cstr(name));
	/* A part that a kill has left is written over when the page comes again. */
	buf_printf(&part, "%s/.%s.part", folder, buf_cstr(name));
	int fd = open(buf_cstr(&part), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
	bool ok = fd >= 0 && io_write(fd, png);
	ok = fd >= 0 && close(fd) == 0 && ok && rename(part.p, buf_cstr(&path)) == 0;
	if (!ok) {
		failure_set("cannot write the screenshot %s: %s", buf_cstr(&path), strerror(errno));
		unlink(part.p);
	}
	buf_free(&path);
	buf_free(&part);
	return ok;
}
