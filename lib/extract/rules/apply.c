/* Runs the rules on a page. */
#include "base/json.h"
#include "declared/declared.h"
#include "extract/auto/auto.h"
#include "extract/rules/selection.h"
#include "extract/rules/table_items.h"
#include "record/fields.h"
#include "record/meta.h"

typedef struct {
	Rules *rules;
	Selection selection;
	Page *page;
	const Rule *item;  /* the --item or --auto that is being read */
	size_t level;      /* how many --detail links in a row led to the page */
	QueryResult found; /* by an --item or a --table */
	Facts facts;       /* read for the first --auto */
	Buf text;
} Extraction;

/* The rel of a --detail link is "detail", then "detail-2" on a detail page, and so on. */
size_t rules_detail_level(const Rules *rules, const Record *page)
{
	Str meta = page->field[F_META], rel;
	int64_t level = 1;
	if (!rules->has_detail || !meta_next(&meta, "rel", &rel) ||
	    !str_eq(str_cut(&rel, '-'), S("detail")))
		return 0;
	return !rel.n || (str_to_int(rel, &level) && level > 0) ? (size_t)level : 0;
}

static void count(Extraction *extraction, const Rule *rule, size_t matches)
{
	if (rule->number == IMPLIED_RULE)
		return;
	RuleMatches *each = &extraction->rules->matches.rules.at[rule->number];
	each->pages = 1;
	each->count += (int64_t)matches;
	if (option_is_field(rule->kind) && rule->regex.pattern.code)
		each[1] = (RuleMatches){each[1].rule, 1, each->count}; /* its --cut */
}

static size_t read_values(Extraction *extraction, Rule *rule, Hit from)
{
	selection_read(&extraction->selection, rule, from);
	count(extraction, rule, rule->values.ends.n);
	return rule->values.ends.n;
}

static void add_links(Extraction *extraction, Rule *rule)
{
	size_t links = read_values(extraction, rule, (Hit){0});
	for (size_t i = 0; i < links; i++)
		page_link(extraction->page, &(Link){.url = rule_value(rule, i),
						    .handler = rule->name,
						    .rel = "selector"});
}

/* Follows the link that a --detail rule has found, and says so in the item's META. */
static void add_detail_link(Extraction *extraction, const Rule *detail, Buf *meta)
{
	Str url = rule_value(detail, 0);
	meta_add(meta, "detail", url);
	meta_add_int(meta, "continued", (int64_t)detail->part);
	Buf rel = {0};
	buf_printf(&rel, detail->level > 1 ? "detail-%zu" : "detail", detail->level);
	page_link(extraction->page, &(Link){.url = url, .rel = buf_cstr(&rel)});
	buf_free(&rel);
}

/* A field that finds nothing is empty, which keeps columns in order. */
static void add_text_field(Page *page, const Rule *field)
{
	for (size_t i = 0; i < field->values.ends.n; i++)
		page_field(page, field->name, rule_value(field, i));
	if (!field->values.ends.n)
		page_field(page, field->name, S(""));
}

static void add_json_field(Buf *out, const Rule *field, size_t count)
{
	bool json = field->kind == OPT_JSON_FIELD || field->kind == OPT_NUMBER_FIELD,
	     list = field->kind == OPT_LIST_FIELD || count > 1;
	json_add_string(out, field->name);
	buf_add(out, list ? S(":[") : count ? S(":") : json ? S(":null") : S(":\"\""));
	for (size_t i = 0; i < count; i++) {
		buf_add(out, i ? S(",") : S(""));
		(json ? buf_add : json_add_string)(out, rule_value(field, i));
	}
	buf_add(out, list ? S("]") : S(""));
}

/* Adds a field that --auto has found, unless the user's rules have one of that name. */
static void add_found_field(void *context, Str name, Str value)
{
	const Extraction *extraction = context;
	Buf *out = &extraction->page->found;
	for (const Rule *field = extraction->item + 1; field < extraction->item->end; field++)
		if (field->kind != OPT_DETAIL && str_eq(field->name, name))
			return;
	json_add_string(out, name);
	buf_printf(out, ":%.*s,", FMT(value));
}

/*
 * `found` is the object that --auto has found, if any. The fields from `unread` on are read on a
 * detail page. Here they are added empty.
 */
static void add_fields(Extraction *extraction, Str found, const Rule *first, const Rule *unread)
{
	Buf *out = &extraction->page->found;
	const Rule *item = extraction->item;
	buf_add(out, item->as_json ? S("\t{") : S(""));
	if (found.n)
		fields_visit_json(found, add_found_field, extraction);
	for (const Rule *field = first; field < item->end; field++) {
		if (!item->as_json) {
			add_text_field(extraction->page, field);
		} else if (field->kind != OPT_DETAIL) {
			add_json_field(out, field, field < unread ? field->values.ends.n : 0);
			buf_addc(out, ',');
		}
	}
	if (item->as_json) {
		out->n -= out->p[out->n - 1] == ',';
		buf_addc(out, '}');
	}
}

/*
 * Reads the fields after `start`, which is the item or a --detail, up to any next --detail.
 * Adds them as an item or a part of one, unless none matched. Returns whether it did.
 */
static bool add_item(Extraction *extraction, Rule *start, Hit node, Str found)
{
	const Rule *item = extraction->item;
	Buf *meta = &extraction->text;
	meta->n = 0;
	if (start != item)
		meta_add_int(meta, "part", (int64_t)start->part);
	bool any = found.n;
	Rule *rule = start + 1;
	for (; rule < item->end && rule->kind != OPT_DETAIL; rule++)
		any |= read_values(extraction, rule, node) > 0;
	if (rule < item->end && read_values(extraction, rule, node)) {
		add_detail_link(extraction, rule, meta);
		any = true;
	}
	if (any) {
		page_item(extraction->page, item->name, buf_str(meta));
		add_fields(extraction, found, start + 1, rule);
		page_item_end(extraction->page);
	}
	return any;
}

static bool add_items(Extraction *extraction, Rule *item)
{
	QueryResult *found = &extraction->found;
	selection_run(&extraction->selection, item, (Hit){0}, found);
	if (found->kind != RESULT_NODES)
		page_fail(extraction->page, "bad-selector", "--item: its XPath gives no nodes");
	count(extraction, item, found->hits.n);
	bool any = false;
	for (size_t i = 0; i < found->hits.n && !extraction->page->fault; i++)
		any |= add_item(extraction, item, found->hits.at[i], S(""));
	return any;
}

static bool add_auto_items(Extraction *extraction, Rule *item)
{
	Page *page = extraction->page;
	if (!document_is_html(&page->document))
		return false;
	if (!extraction->facts.dom)
		declared_read(&extraction->facts, &page->dom);
	Buf found = {0};
	size_t items = 0;
	auto_read(&found, item->name, page, &extraction->facts);
	for (Rule *field = item + 1; field < item->end; field++)
		field->query.absolute = true; /* it is read from the whole page, so only once */
	for (Str rest = buf_str(&found); rest.n && !page->fault;)
		items += add_item(extraction, item, (Hit){0}, str_cut(&rest, '\n'));
	count(extraction, item, items);
	buf_free(&found);
	return items;
}

static void add_tables(Extraction *extraction, const Rule *rule)
{
	const Hits *hits = &extraction->found.hits;
	selection_run(&extraction->selection, rule, (Hit){0}, &extraction->found);
	size_t rows = 0;
	for (size_t i = 0; i < hits->n && !extraction->page->fault; i++)
		if (hits->at[i].node && !hits->at[i].attribute)
			rows += table_items_add(&extraction->selection, rule->name,
						hits->at[i].node);
	count(extraction, rule, rows);
}

/*
 * A detail page may first have been reached in another way, as a seed or under --links, and a URL
 * is fetched only once. So the parts are also read on any page that is not clearly a listing.
 */
static void add_parts(Extraction *extraction, Rule *item)
{
	for (Rule *rule = item + 1; rule < item->end; rule++)
		if (rule->kind == OPT_DETAIL &&
		    (!extraction->level || extraction->level == rule->level) &&
		    selection_has_tree(&extraction->selection))
			add_item(extraction, rule, (Hit){0}, S(""));
}

bool rules_cover(const Rules *rules, const Record *page, Str handler)
{
	for (size_t i = 0; i < rules->list.n; i++)
		if (str_eq(rules->list.at[i].handler, handler))
			return true;
	return !handler.n && rules_detail_level(rules, page);
}

static void apply(Extraction *extraction, Rule *rule, Str handler)
{
	Selection *selection = &extraction->selection;
	bool own = str_eq(rule->handler, handler) && (handler.n || !extraction->level);
	if (own && rule->kind == OPT_REGEX)
		count(extraction, rule, regex_apply(&rule->regex, extraction->page, rule->name));
	else if (own && rule->kind == OPT_VISIT && selection_has_tree(selection))
		add_links(extraction, rule);
	else if (own && rule->kind == OPT_TABLE && selection_has_tree(selection))
		add_tables(extraction, rule);
	if (rule->kind != OPT_ITEM && rule->kind != OPT_AUTO)
		return;
	extraction->item = rule;
	Str meta = extraction->page->record.field[F_META];
	bool has_items = own && selection_has_tree(selection) &&
			 (rule->kind == OPT_AUTO ? add_auto_items : add_items)(extraction, rule);
	if (!has_items || (meta_has(meta, "rel") && !meta_is(meta, "rel", "selector")))
		add_parts(extraction, rule);
}

void rules_apply(Rules *rules, Page *page, Str handler)
{
	Extraction extraction = {.rules = rules,
				 .selection.page = page,
				 .page = page,
				 .level = rules_detail_level(rules, &page->record)};
	for (size_t i = 0; i < rules->list.n; i++)
		rules->list.at[i].has_values = false;
	for (size_t i = 0; i < rules->list.n && !page->fault; i++)
		apply(&extraction, &rules->list.at[i], handler);
	matches_write(&rules->matches, &page->notes);
	selection_free(&extraction.selection);
	query_result_free(&extraction.found);
	facts_free(&extraction.facts);
	buf_free(&extraction.text);
}
