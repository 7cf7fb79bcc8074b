#include "fetch/transfer/local_response.h"

#include "base/error.h"
#include "export/extension.h"
#include "fetch/transfer/local_markdown.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* The tree of a Markdown file takes many times its size in memory. */
enum { PIECE_SIZE = 64 << 10, LARGEST_MARKDOWN = 16 << 20 };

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

/* With ?plain=1 or ?raw=true, GitHub shows a Markdown file as it does any other. */
static bool is_shown_as_page(const LocalSite *site, const Url *url, Str name)
{
	Str query = str_from(url_target(url), url_path(url).n);
	bool plain = str_contains(query, S("plain=")) || str_contains(query, S("raw="));
	return site->repository && (!name.n || str_ends(name, S("/")) ||
				    (str_eq(extension_type(name), S("text/markdown")) && !plain));
}

/* A folder is an empty page. */
static void send_markdown(Receiver *receiver, const LocalSite *site, Str name)
{
	Buf text = {0}, html = {0};
	if (!local_site_read(site, name, &text) && errno != EISDIR) {
		cannot_read(receiver, name);
	} else if (text.n > LARGEST_MARKDOWN) {
		cause_set(&receiver->cause, "too-large", "the Markdown file is over 16 MiB");
	} else {
		markdown_outline(&html, buf_str(&text));
		buf_add(&receiver->headers,
			S("Content-Type: text/html; charset=utf-8\n" MARKDOWN_HEADER ": 1"));
		if (receiver_take_headers(receiver, 200) && !receiver->omitted)
			content_add(&receiver->content, buf_str(&html));
	}
	buf_free(&text);
	buf_free(&html);
}

/*
 * A crawl takes in the whole site that a seed redirects to. Every file of a folder may be a seed,
 * so a rule that sends one to another site becomes a refresh, which is a link like any other.
 */
static void send_redirect(Receiver *receiver, int status, Str location)
{
	const Request *request = receiver->request;
	Url to = {0};
	bool leaves = (request->purpose == FOR_SEED || request->purpose == FOR_SITEMAP) &&
		      url_parse(&to, location, request->url, S("")) &&
		      !local_site_of(&receiver->client->local, &to);
	buf_printf(
		&receiver->headers, "%s%.*s\nContent-Length: 0",
		leaves ? "Content-Type: text/html\nRefresh: 0; url=" : "Location: ", FMT(location));
	receiver_take_headers(receiver, leaves ? 200 : status);
	url_free(&to);
}

void local_respond(const LocalSite *site, Receiver *receiver)
{
	Buf found = {0};
	const Request *request = receiver->request;
	int status = request->post.is ? 405 : local_site_find(site, request->url, &found);
	int fd = status == 200 ? local_site_open(site, buf_str(&found)) : -1;
	receiver->headers.n = 0;
	if (fd >= 0 && is_shown_as_page(site, request->url, buf_str(&found))) {
		send_markdown(receiver, site, buf_str(&found));
	} else if (fd >= 0) {
		send_file(receiver, fd, buf_str(&found));
	} else if (status == 200 && errno != EACCES) {
		cannot_read(receiver, buf_str(&found));
	} else if (status / 100 == 3) {
		send_redirect(receiver, status, buf_str(&found));
	} else {
		buf_add(&receiver->headers, S("Content-Length: 0"));
		receiver_take_headers(receiver, status == 200 ? 403 : status);
	}
	if (fd >= 0)
		close(fd);
	buf_free(&found);
}
