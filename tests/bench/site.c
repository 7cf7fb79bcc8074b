/*
 * site FOLDER PAGES: writes a site like a large manual, the same each time. A page is 20 KiB, with
 * 50 links: 20 to the first pages, 8 to its children, and the rest to anywhere.
 */
#include "../unit/check.h"
#include "base/io.h"

#include <fcntl.h>
#include <unistd.h>

enum { PAGE_SIZE = 20 << 10, LINKS = 50, MENU = 20, CHILDREN = 8, PER_FOLDER = 500, WORDS = 4000 };

static char words[WORDS][10];

static void add_words(Buf *out, int count)
{
	for (int i = 0; i < count; i++) {
		buf_add(out, i ? S(" ") : S(""));
		buf_add(out, str_of(words[check_random(WORDS)]));
	}
}

static void add_path(Buf *out, uint32_t page)
{
	if (page)
		buf_printf(out, "/part%u/%u.html", page / PER_FOLDER, page);
	else
		buf_add(out, S("/index.html"));
}

static void add_link(Buf *out, uint32_t target, bool plain)
{
	buf_add(out, plain ? S("<a href=\"") : S("<a class=\"xref\" href=\""));
	buf_add(out, !plain && check_random(2) ? S("..") : S(""));
	add_path(out, target);
	buf_add(out, !plain && !check_random(5) ? S("#part\">") : S("\">"));
	add_words(out, 3);
	buf_add(out, S("</a>"));
}

static void add_page(Buf *out, uint32_t page, uint32_t pages)
{
	buf_printf(out, "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>%u</title>\n<ul>\n",
		   page);
	for (uint32_t target = 0; target < MENU; target++) {
		buf_add(out, S("\t<li>"));
		add_link(out, target % pages, true);
		buf_add(out, S("</li>\n"));
	}
	buf_add(out, S("</ul>\n"));
	for (uint32_t link = 0; out->n < PAGE_SIZE; link++) {
		uint32_t child = page * CHILDREN + link + 1;
		buf_add(out, S("<div class=\"paragraph\">\n\t<p>"));
		add_words(out, 20);
		buf_add(out, S(" &amp; <em>"));
		add_words(out, 1);
		buf_add(out, S("</em> "));
		add_words(out, 25);
		if (link < LINKS - MENU)
			add_link(out,
				 link < CHILDREN && child < pages ? child : check_random(pages),
				 !page);
		buf_add(out, S("</p>\n</div>\n"));
	}
}

int main(int argc, char **argv)
{
	int64_t pages;
	if (argc != 3 || !str_to_int(str_of(argv[2]), &pages))
		return 2;
	for (int word = 0; word < WORDS; word++)
		for (uint32_t length = 2 + check_random(8); length--;)
			words[word][length] = (char)('a' + check_random(18));

	Buf path = {0}, text = {0};
	for (uint32_t page = 0; page < pages; page++) {
		text.n = 0;
		buf_set(&path, str_of(argv[1]));
		add_path(&path, page);
		add_page(&text, page, (uint32_t)pages);
		int fd = io_make_parents(buf_cstr(&path)) ? creat(path.p, 0666) : -1;
		if (fd < 0 || !io_write(fd, buf_str(&text)) || close(fd) != 0) {
			perror(path.p);
			return 1;
		}
	}
	buf_free(&path);
	buf_free(&text);
	return 0;
}
