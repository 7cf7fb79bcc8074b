#include "record/valid.h"

#include "base/error.h"
#include "base/json.h"
#include "record/item.h"
#include "record/keys.h"
#include "record/meta.h"

bool finding_check(const Record *record)
{
	bool link = record->kind == RECORD_LINK;
	if (!meta_check(record->field[link ? F_META : F_ITEM_META], record->kind))
		return fail("%s has %s", link ? "link" : "item", failure());
	Str meta = record->field[F_META];
	if (link)
		return !(meta_has(meta, "data") &&
			 (meta_is(meta, "method", "GET") || meta_is(meta, "method", "get"))) ||
		       fail("link has data, which a GET cannot send");
	Buf json = {0};
	bool ok = item_json(record, &json) &&
		  (json_check(buf_str(&json)) || fail("item is not valid JSON: %s", failure()));
	buf_free(&json);
	return ok;
}
