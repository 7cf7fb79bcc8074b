/* What a link record asks for. */
#include "record/meta.h"
#include "state/store/store.h"

static bool read_number(Str meta, const char *key, int64_t least, int64_t *value)
{
	Str text;
	if (meta_next(&meta, key, &text) &&
	    !(str_to_int(text, value) && *value >= least && *value <= INT32_MAX))
		return fail("link has %s=%.*s, which is not a whole number%s", key, FMT(text),
			    least > 0 ? " above 0" : " in range");
	return true;
}

bool new_url_from_link(NewUrl *found, const Record *link, LinkText *text)
{
	Str meta = link->field[F_META];
	if (link->field[F_HANDLER].n || link->field[F_ARGS].n) {
		found->handler = record_value(link, F_HANDLER, &text->handler);
		found->args = record_value(link, F_ARGS, &text->args);
	}
	found->rel = meta_text(meta, "rel", &text->rel);
	found->check_only = meta_is(meta, "follow", "0");
	found->has_priority |= meta_has(meta, "priority");
	text->meta.n = 0;
	for (Str rest = meta; rest.n;) {
		Str pair = str_cut(&rest, '&');
		if (str_starts(pair, S("x-")))
			meta_copy(&text->meta, pair);
	}
	found->meta = buf_str(&text->meta);
	return read_number(meta, "priority", -INT32_MAX, &found->priority) &&
	       read_number(meta, "tries", 1, &found->tries);
}

void link_text_free(LinkText *text)
{
	buf_free(&text->rel);
	buf_free(&text->handler);
	buf_free(&text->args);
	buf_free(&text->meta);
}
