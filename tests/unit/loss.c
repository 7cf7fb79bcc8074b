/* The table of loss_decide. */
#include "pass/loss.h"

#include "check.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of a row */
typedef struct {
	const char *name;
	LossKind expected;
	Figures sites[2]; /* the run's pages are their sum */
	Figures items, kind, values;
	int64_t moved;    /* from the second site to the first */
	bool keeps_title; /* one of those does */
	bool rules_changed, field_changed, items_left_out;
	double max_loss; /* 0 for 50 */
} Case;

#define SAME                                                                                       \
	{                                                                                          \
		{                                                                                  \
			40, 40                                                                     \
		}                                                                                  \
	}
#define FORTY_ITEMS .items = {40, 40}, .kind = {40, 40}

static const Case cases[] = {
	{"nothing has changed", NO_LOSS, SAME, FORTY_ITEMS, .values = {40, 40}},
	{"a site shrinks by a third", NO_LOSS, {{60, 40}}, .items = {60, 40}},
	{"exactly half is no more than half", NO_LOSS, .sites = {{1, 1}, {1, 0}}},
	{"most pages are gone or stale", LOST_PAGES, .sites = {{101, 1}}},
	{"a site moves behind its seed",
	 NO_LOSS,
	 {{40, 60}, {20, 0}},
	 .moved = 1,
	 .keeps_title = true},
	{"a site's seed leads elsewhere", LOST_SITES, {{40, 60}, {20, 0}}, .moved = 1},
	{"a lower limit", LOST_PAGES, {{100, 85}}, .max_loss = 10},
	{"all is accepted", NO_LOSS, {{100, 0}}, .items = {40, 0}, .max_loss = 100},
	{"the smaller of two sites is lost", LOST_SITES, .sites = {{50, 50}, {30, 1}}},
	{"the larger is", LOST_PAGES, .sites = {{20, 20}, {30, 1}}},
	{"what is left of a lost site does not count", LOST_PAGES, .sites = {{25, 25}, {30, 12}}},
	{"a site of two pages is never lost", NO_LOSS, .sites = {{50, 50}, {2, 0}}},
	{"a site has moved", NO_LOSS, {{50, 80}, {30, 0}}, .moved = 30},
	{"most items are gone", LOST_ITEMS, SAME, .items = {40, 19}},
	{"but the rules were edited", NO_LOSS, SAME, .items = {40, 19}, .rules_changed = true},
	{"edited rules find fewer items, and the field is in them", NO_LOSS, SAME, .items = {40, 9},
	 .kind = {40, 9}, .values = {40, 9}, .rules_changed = true},
	{"edited rules leave a field empty whose own rule stands", LOST_FIELD, SAME, FORTY_ITEMS,
	 .values = {40, 0}, .rules_changed = true},
	{"edited rules find nothing", LOST_ITEMS, SAME, .items = {40, 0}, .rules_changed = true},
	{"the job leaves no item", LOST_ITEMS, SAME, .items_left_out = true},
	{"one kind of two falls", LOST_KIND, SAME, .items = {400, 301}, .kind = {100, 1}},
	{"a kind of four", NO_LOSS, SAME, .items = {400, 396}, .kind = {4, 0}},
	{"a field is lost", LOST_FIELD, SAME, FORTY_ITEMS, .values = {40, 1}},
	{"one that nine in ten had", LOST_FIELD, SAME, FORTY_ITEMS, .values = {36, 0}},
	{"a sale ends", NO_LOSS, SAME, FORTY_ITEMS, .values = {35, 0}},
	{"a product loses its price", NO_LOSS, SAME, FORTY_ITEMS, .values = {40, 39}},
	{"a field's rule is edited", NO_LOSS, SAME, FORTY_ITEMS, .values = {40, 0},
	 .field_changed = true},
};

static void each_case_has_its_verdict(void)
{
	for (const Case *each = cases; each < cases + COUNT(cases); each++) {
		SiteFacts first = {.pages = each->sites[0]};
		SiteFacts second = {.pages = each->sites[1],
				    .moved = each->moved,
				    .heir = each->keeps_title ? &first : NULL};
		ItemFacts kind = {"row", NULL, .items = each->kind,
				  .rule_changed = each->rules_changed};
		ItemFacts field = {"row",      "price",      0,
				   each->kind, each->values, .rule_changed = each->field_changed};
		Facts facts = {.max_loss = each->max_loss ? each->max_loss : 50,
			       .pages = {first.pages.before + second.pages.before,
					 first.pages.now + second.pages.now},
			       .sites = {(SiteFacts *[]){&first, &second}, 2, 2},
			       .items = each->items,
			       .had_items = each->items.before || each->items_left_out,
			       .rules_changed = each->rules_changed,
			       .kinds = {(ItemFacts *[]){&kind, &field}, 2, 2}};
		check_true(loss_decide(&facts, false).kind == each->expected, each->name, __FILE__,
			   __LINE__);
	}
}

int main(void)
{
	RUN(each_case_has_its_verdict);
	return check_done();
}
