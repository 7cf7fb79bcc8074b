/* The scanner, the feeds and the tree, on any bytes. */
#include "page.h"

#include "extract/feed.h"
#include "extract/links.h"
#include "html/parser.h"
#include "html/tree.h"

static void check_children(const xmlNode *parent)
{
	const xmlNode *previous = NULL;
	for (const xmlNode *node = parent->children; node; previous = node, node = node->next) {
		require(node->parent == parent && node->prev == previous);
		check_children(node);
	}
	require(parent->last == previous);
}

static void read_as(Str type, Str body)
{
	Page page = {0};
	open_page(&page, type, body);
	scan_page(&page, WANT_LINKS | WANT_ASSETS);
	if (html_parse(&page.dom, &page.document, 1000000)) {
		xmlDoc *tree = tree_from_dom(&page.dom);
		check_children((xmlNode *)tree);
		tree_free(tree);
	}
	scan_feed(&page, body);
	close_page(&page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	read_as(S("text/html"), (Str){(const char *)data, size});
	read_as(S(""), (Str){(const char *)data, size});
	return 0;
}
