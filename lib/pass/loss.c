#include "pass/loss.h"

/* Below these numbers, one ordinary change would be most of a site or of a kind. */
enum { FEWEST_PAGES = 3, FEWEST_ITEMS = 5 };

bool loss_exceeds(const Facts *facts, Figures figures)
{
	return (double)(figures.before - figures.now) * 100 >
	       facts->max_loss * (double)figures.before;
}

/* Marks the sites that are lost, and returns how many good pages they have left. */
static int64_t mark_lost_sites(const Facts *facts, bool *any)
{
	size_t several = 0;
	for (size_t i = 0; i < facts->sites.n; i++)
		several += facts->sites.at[i]->pages.before || facts->sites.at[i]->pages.now;
	int64_t left = 0;
	for (size_t i = 0; i < facts->sites.n; i++) {
		SiteFacts *site = facts->sites.at[i];
		/* A site that has moved shows it only on its seed, since the rest is linked anew.
		 */
		int64_t inherited =
			site->heir ? site->heir->pages.now - site->heir->pages.before : 0;
		Figures pages = {site->pages.before, site->pages.now + MAX(site->moved, inherited)};
		site->is_lost =
			several > 1 && pages.before >= FEWEST_PAGES && loss_exceeds(facts, pages);
		left += site->is_lost ? site->pages.now : 0;
		*any |= site->is_lost;
	}
	return left;
}

static bool was_usual(const ItemFacts *field)
{
	return 10 * field->values.before >= 9 * field->items.before;
}

bool loss_is_notable(const ItemFacts *field)
{
	Figures values = field->values;
	int64_t emptied = values.before - values.now - MAX(field->rows.before - field->rows.now, 0);
	return field->field && !field->rule_changed &&
	       ((field->has_own_rule && values.before && !values.now) ||
		(was_usual(field) && emptied >= FEWEST_ITEMS));
}

static Loss loss_of_items(const Facts *facts)
{
	if ((facts->had_items && !facts->items.now && facts->max_loss < 100) ||
	    (!facts->rules_changed && loss_exceeds(facts, facts->items)))
		return (Loss){LOST_ITEMS, facts->items, NULL};
	for (size_t i = 0; i < facts->kinds.n; i++) {
		const ItemFacts *each = facts->kinds.at[i];
		if (each->rule_changed || each->items.before < FEWEST_ITEMS)
			continue;
		if (!each->field && !each->part && loss_exceeds(facts, each->items))
			return (Loss){LOST_KIND, each->items, each};
		/* Other rules may find fewer items, but a field whose own rule stands keeps its
		 * share. */
		Figures values = each->values;
		if (facts->rules_changed)
			values.before = MIN(values.before, each->items.now);
		if (each->field && was_usual(each) && loss_exceeds(facts, values))
			return (Loss){LOST_FIELD, each->values, each};
	}
	return (Loss){.kind = NO_LOSS};
}

Loss loss_decide(const Facts *facts, bool sites_are_stale)
{
	bool any_site = false;
	Figures pages = facts->pages;
	int64_t withheld = mark_lost_sites(facts, &any_site);
	if (loss_exceeds(facts, pages))
		return (Loss){LOST_PAGES, pages, NULL};
	pages.now -= withheld;
	if (any_site && !sites_are_stale)
		return (Loss){loss_exceeds(facts, pages) ? LOST_PAGES : LOST_SITES, pages, NULL};
	return loss_of_items(facts);
}
