#include "record/valid.h"

#include "base/error.h"
#include "base/json.h"
#include "record/item.h"
#include "record/keys.h"
#include "record/post.h"

static bool link_check(const Record *link)
{
	Post post;
	PostText text = {0};
	Str meta = link->field[F_META];
	bool ok = meta_check(meta, RECORD_LINK) && post_from_meta(&post, meta, &text);
	post_text_free(&text);
	return ok || fail("link has %s", failure());
}

bool item_check(const Record *item, Buf *json)
{
	if (!meta_check(item->field[F_ITEM_META], RECORD_ITEM))
		return fail("item has %s", failure());
	return item_json(item, json) &&
	       (json_check(buf_str(json)) || fail("item is not valid JSON: %s", failure()));
}

bool finding_check(const Record *record)
{
	Buf json = {0};
	bool ok = record->kind == RECORD_LINK ? link_check(record) : item_check(record, &json);
	buf_free(&json);
	return ok;
}
