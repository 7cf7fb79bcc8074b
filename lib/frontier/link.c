#include "frontier/link.h"

#include "record/meta.h"

void new_url_from_link(NewUrl *found, const Record *link, LinkText *text)
{
	Str meta = link->field[F_META];
	if (link->field[F_HANDLER].n || link->field[F_ARGS].n) {
		found->handler = record_value(link, F_HANDLER, &text->handler);
		found->args = record_value(link, F_ARGS, &text->args);
	}
	found->rel = meta_text(meta, "rel", &text->rel);
	found->check_only = meta_is(meta, "follow", "0");
	found->has_priority |= meta_has(meta, "priority");
	found->requisite = meta_is(meta, "requisite", "1");
	found->logout = meta_is(meta, "logout", "1");
	found->action = meta_is(meta, "action", "1");
	found->lastmod = meta_time(meta, "lastmod", 0);
	post_from_meta(&found->post, meta, &text->post);
	text->meta.n = 0;
	for (Str rest = meta; rest.n;) {
		Str pair = str_cut(&rest, '&');
		if (str_starts(pair, S("x-")))
			meta_copy(&text->meta, pair);
	}
	found->meta = buf_str(&text->meta);
	found->priority = meta_int(meta, "priority", found->priority);
	found->tries = meta_int(meta, "tries", found->tries);
}

void link_text_free(LinkText *text)
{
	buf_free(&text->rel);
	buf_free(&text->handler);
	buf_free(&text->args);
	buf_free(&text->meta);
	post_text_free(&text->post);
}
