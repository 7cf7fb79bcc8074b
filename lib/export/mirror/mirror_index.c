#include "export/mirror/mirror_index.h"

#include "html/reference.h"

enum { MOST_OTHERS = 10000 };

void mirror_index_add_seed(MirrorIndex *index, const PageRequest *request)
{
	Str key = mirror_key(index->mirror, request);
	buf_printf(&index->seeds, "%.*s\t%.*s\n", FMT(key), FMT(request->url));
}

static void add_item(Buf *out, Str url, const TreeEntry *file)
{
	buf_add(out, S("<li><a href=\""));
	mirror_add_href(out, S(MIRROR_INDEX), str_of(file->path));
	buf_add(out, S("\">"));
	html_escape(out, url, "");
	buf_add(out, S("</a>\n"));
}

void mirror_index_add_page(MirrorIndex *index, Str url, const TreeEntry *file)
{
	if (index->other_count++ < MOST_OTHERS)
		add_item(&index->others, url, file);
}

bool mirror_index_write(MirrorIndex *index)
{
	Buf items = {0}, page = {0};
	const TreeEntry *first = NULL;
	bool several = false;
	for (Str rest = buf_str(&index->seeds); rest.n;) {
		Str key = str_cut(&rest, '\t'), url = str_cut(&rest, '\n');
		const TreeEntry *file = mirror_find(index->mirror, key, &(Str){0});
		if (!file || file == first)
			continue;
		add_item(&items, url, file);
		several = first;
		first = first ? first : file;
	}
	buf_add(&page, S("<!doctype html>\n<meta charset=\"utf-8\">\n<title>Mirror</title>\n"));
	if (first && !several) {
		buf_add(&page, S("<meta http-equiv=\"refresh\" content=\"0; url="));
		mirror_add_href(&page, S(MIRROR_INDEX), str_of(first->path));
		buf_add(&page, S("\">\n"));
	}
	buf_printf(&page, "<ul>\n%.*s</ul>\n", FMT(*(first ? &items : &index->others)));
	bool ok = folder_write(&index->mirror->folder, S(MIRROR_INDEX),
			       &(PageBody){.bytes = buf_str(&page)}, 0);
	buf_free(&items);
	buf_free(&page);
	return ok;
}

void mirror_index_free(MirrorIndex *index)
{
	buf_free(&index->seeds);
	buf_free(&index->others);
}
