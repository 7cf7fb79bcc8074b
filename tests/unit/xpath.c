/* An expression that is split into parts gives what libxml2 gives for it as written. */
#include "check.h"

#include "html/tree.h"
#include "select/query.h"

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

static bool same_value(xmlXPathObject *a, xmlXPathObject *b)
{
	int count = xmlXPathNodeSetGetLength(a->nodesetval);
	bool same = a->type == b->type && count == xmlXPathNodeSetGetLength(b->nodesetval);
	for (int i = 0; same && i < count; i++)
		same = xmlXPathNodeSetContains(b->nodesetval, a->nodesetval->nodeTab[i]) &&
		       (!i || xmlXPathCmpNodes(a->nodesetval->nodeTab[i - 1],
					       a->nodesetval->nodeTab[i]) == 1);
	xmlChar *x = xmlXPathCastToString(a), *y = xmlXPathCastToString(b);
	same &= xmlStrEqual(x, y);
	xmlFree(x);
	xmlFree(y);
	return same;
}

static void splitting_changes_no_value(void)
{
	Document document = {
		.syntax = SYNTAX_HTML,
		.text = S(
			"<div id=1><p>1</p><div id=2><p id=3>2<p>3</div></div><p id=4>4<div><div><p>5")};
	xmlDoc *tree = tree_build(&document);
	xmlNode *body = tree->children->last,
		*starts[] = {body, body->children, body->children->last};
	xmlXPathContext *context = query_context(tree, S(""), S("")),
			*plain = xmlXPathNewContext(tree);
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
			xmlXPathObject *actual =
				query_run(&query, context, query.absolute ? starts[0] : starts[i]);
			CHECK_STR(same_value(actual, expected) ? S("") : buf_str(&text), S(""));
			xmlXPathFreeObject(expected);
			xmlXPathFreeObject(actual);
		}
		query_free(&query);
	}
	buf_free(&text);
	xmlXPathFreeContext(context);
	xmlXPathFreeContext(plain);
	xmlFreeDoc(tree);
}

int main(void)
{
	RUN(splitting_changes_no_value);
	return check_done();
}
