#include "fetch/transfer/local_response.h"

#include "base/error.h"
#include "export/extension.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_SIZE = 64 << 10 };

static void cannot_read(Receiver *receiver, Str name)
{
	bool ours = errno == EMFILE || errno == ENFILE || errno == ENOMEM;
	failure_set("cannot read %.*s: %s", FMT(name), strerror(errno));
	cause_set(&receiver->cause, "network", failure());
	receiver->cause.ours = ours;
}

static void send_file(Receiver *receiver, int fd, Str name)
{
	struct stat file = {0};
	fstat(fd, &file);
	buf_printf(&receiver->headers, "Content-Type: %.*s\nContent-Length: %lld",
		   FMT(extension_type(name)), (long long)file.st_size);
	if (!receiver_take_headers(receiver, 200) || receiver->omitted)
		return;
	char piece[PIECE_SIZE];
	ssize_t count;
	while ((count = read(fd, piece, sizeof piece)) > 0 &&
	       content_add(&receiver->content, (Str){piece, (size_t)count}))
		continue;
	if (count < 0)
		cannot_read(receiver, name);
}

void local_respond(const LocalSite *site, Receiver *receiver)
{
	Buf found = {0};
	const Request *request = receiver->request;
	int status = request->post.is ? 405 : local_site_find(site, request->url, &found);
	int fd = status == 200 ? local_site_open(site, buf_str(&found)) : -1;
	receiver->headers.n = 0;
	if (fd >= 0) {
		send_file(receiver, fd, buf_str(&found));
		close(fd);
	} else if (status == 200 && errno != EACCES) {
		cannot_read(receiver, buf_str(&found));
	} else {
		if (status == 301)
			buf_printf(&receiver->headers, "Location: %s\n", buf_cstr(&found));
		buf_add(&receiver->headers, S("Content-Length: 0"));
		receiver_take_headers(receiver, status == 200 ? 403 : status);
	}
	buf_free(&found);
}
