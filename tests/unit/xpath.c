/* An expression that is split into parts gives what libxml2 gives for it as written. */
#include "check.h"

#include "html/parser.h"
#include "html/tree.h"
#include "select/query.h"
#include "select/xpath_strings.h"

#include <libxml/xpathInternals.h>

static void add_one_of(Buf *out, const char *words)
{
	size_t count = 1;
	for (const char *c = words; *c; c++)
		count += *c == ' ';
	Str rest = str_of(words);
	for (size_t skipped = check_random((uint32_t)count); skipped; skipped--)
		str_cut(&rest, ' ');
	buf_add(out, str_cut(&rest, ' '));
}

static void add_value(Buf *out, int depth);

static void add_nodes(Buf *out, int depth)
{
	if (depth && !check_random(5)) {
		buf_addc(out, '(');
		add_nodes(out, depth - 1);
		buf_add(out, S(" | "));
		add_nodes(out, depth - 1);
		add_one_of(out, ") )[2] )[last()] )//p");
		return;
	}
	add_one_of(out, "/ // // ./ .// ../");
	for (size_t steps = check_random(3) + 1; steps--;) {
		add_one_of(out,
			   "   ancestor:: following-sibling:: preceding:: descendant:: self::");
		add_one_of(out, "div p * * node()");
		if (depth && !check_random(3)) {
			buf_addc(out, '[');
			add_value(out, depth - 1);
			buf_addc(out, ']');
		}
		add_one_of(out, steps ? "/ // /../" : "   /@id /text()");
	}
}

static void add_value(Buf *out, int depth)
{
	size_t kind = check_random(depth ? 5 : 3);
	if (kind == 0) {
		add_one_of(out, "1 2 last() position()>1 @id 'a]/' .5 -1 lang('x') string() div*2");
	} else if (kind == 3) {
		add_one_of(out, "count( name( string( not(");
		add_nodes(out, depth - 1);
		buf_addc(out, ')');
	} else if (kind == 4) {
		add_value(out, depth - 1);
		buf_addc(out, ' ');
		add_one_of(out, "= != and or + * div <=");
		buf_addc(out, ' ');
		add_value(out, depth - 1);
	} else {
		add_nodes(out, depth);
	}
}

static bool same_value(const QueryResult *actual, xmlXPathObject *expected, const xmlDoc *tree)
{
	const Hits *hits = &actual->hits;
	char *text = xpath_string(expected);
	bool same =
		expected->type == XPATH_NODESET
			? actual->kind == RESULT_NODES &&
				  hits->n == (size_t)xmlXPathNodeSetGetLength(expected->nodesetval)
			: str_eq(buf_str(&actual->value), str_of(text));
	for (size_t i = 0; same && i < hits->n; i++)
		same = xmlXPathNodeSetContains(expected->nodesetval,
					       tree_node(tree, hits->at[i])) &&
		       (!i || xmlXPathCmpNodes(tree_node(tree, hits->at[i - 1]),
					       tree_node(tree, hits->at[i])) == 1);
	free(text);
	return same;
}

static void splitting_changes_no_value(void)
{
	Document document = {
		.syntax = SYNTAX_HTML,
		.text = S(
			"<div id=1><p>1</p><div id=2><p id=3>2<p>3</div></div><p id=4>4<div><div><p>5")};
	Dom dom = {0};
	QueryPage page;
	QueryResult actual = {0};
	CHECK(html_parse(&dom, &document, QUERY_NODE_LIMIT));
	CHECK(query_page_open(&page, &dom, S(""), S("")));
	xmlDoc *tree = tree_from_dom(&dom);
	xmlNode *body = tree->children->last,
		*starts[] = {body, body->children, body->children->last};
	xmlXPathContext *plain = xmlXPathNewContext(tree);
	Buf text = {0};
	for (int round = 0; round < 3000; round++) {
		buf_set(&text, S("("));
		add_value(&text, 2);
		buf_addc(&text, ')');
		Query query;
		CHECK(query_compile(&query, buf_str(&text)));
		for (size_t i = 0; i < COUNT(starts); i++) {
			plain->node = starts[i];
			plain->contextSize = plain->proximityPosition = 1;
			xmlXPathObject *expected = xmlXPathEval(BAD_CAST buf_cstr(&text), plain);
			CHECK(query_run(&query, &page, node_hit(starts[query.absolute ? 0 : i]),
					&actual));
			CHECK_STR(same_value(&actual, expected, tree) ? S("") : buf_str(&text),
				  S(""));
			xmlXPathFreeObject(expected);
		}
		query_free(&query);
	}
	buf_free(&text);
	query_result_free(&actual);
	query_page_close(&page);
	xmlXPathFreeContext(plain);
	tree_free(tree);
	dom_free(&dom);
}

int main(void)
{
	RUN(splitting_changes_no_value);
	return check_done();
}
