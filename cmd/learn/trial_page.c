#include "learn/trial_page.h"

#include "base/utf8.h"
#include "common/cli.h"
#include "extract/links.h"
#include "html/looks.h"

#include <unicase.h>
#include <unictype.h>

void text_fold(Buf *out, Str text)
{
	for (size_t length; text.n; text = str_from(text, MAX(length, 1))) {
		uint32_t c = (unsigned char)text.p[0];
		length = c < 0x80 ? 1 : utf8_decode(text, &c);
		c = c == 0x2018 || c == 0x2019 ? '\'' : c == 0x201C || c == 0x201D ? '"' : c;
		if (c > ' ' && c < 0x80)
			buf_addc(out, ascii_lower((char)c));
		else if (c > ' ' && !uc_is_property_white_space(c) &&
			 !uc_is_general_category(c, UC_FORMAT))
			utf8_add(out, uc_tolower(c));
	}
}

bool trial_open(TrialPage *trial, Str line, const Options *options)
{
	*trial = (TrialPage){.selection.page = &trial->page};
	Record record;
	must(record_parse(&record, buf_set(&trial->line, line)));
	Page *page = &trial->page;
	page->document.default_charset = opt_str(options, OPT_CHARSET);
	page->url.keeps_route = page->resolved.keeps_route = opt_has(options, OPT_RENDER);
	page_open(page, &record);
	if (!page->fault)
		scan_page(page, 0); /* for its base URL */
	if (page->fault || !selection_has_tree(&trial->selection))
		return false;
	const Dom *dom = &page->dom;
	trial->starts = mem_new((dom->nodes.n + 1) * sizeof *trial->starts);
	trial->aside = mem_new(dom->nodes.n);
	for (size_t i = 0; i < dom->nodes.n; i++) {
		const DomNode *node = &dom->nodes.at[i];
		trial->aside[i] = trial->aside[node->parent] || node->element == EL_NAV ||
				  node->element == EL_TEMPLATE || looks_hidden(dom, node) ||
				  looks_struck(dom, node);
		if (node->is_text)
			text_fold(&trial->folded, dom_text(dom, node));
		trial->starts[i + 1] = (uint32_t)trial->folded.n;
	}
	return true;
}

void trial_close(TrialPage *trial)
{
	selection_free(&trial->selection);
	page_free(&trial->page);
	buf_free(&trial->line);
	buf_free(&trial->folded);
	free(trial->starts);
	free(trial->aside);
}

Str trial_text(const TrialPage *trial, uint32_t node)
{
	return str_from(
		str_upto(buf_str(&trial->folded), trial->starts[trial_node(trial, node)->end]),
		trial->starts[node]);
}

size_t trial_read(TrialPage *trial, Rule *rule, uint32_t from)
{
	size_t count = 0;
	rule->has_values = false;
	selection_read(&trial->selection, rule, (Hit){.node = from});
	for (size_t i = 0; i < rule->values.ends.n; i++)
		count += rule_value(rule, i).n && !str_eq(rule_value(rule, i), S("null"));
	return trial->page.fault ? 0 : count;
}

Hits trial_match(TrialPage *trial, const Rule *item)
{
	QueryResult result = {0};
	selection_run(&trial->selection, item, (Hit){0}, &result);
	buf_free(&result.value);
	return result.hits;
}

void trial_forget(TrialPage *trial)
{
	Matcher *matcher = &trial->selection.queries.matcher;
	trial->work += matcher->work + trial->selection.reader.work / NODE_COST;
	matcher_free(matcher);
	matcher->work = trial->selection.reader.work = 0;
	trial->page.fault = NULL;
}
