#include "base/json.h"

#include "base/error.h"
#include "base/utf8.h"

#include <yajl/yajl_parse.h>

/* Since version 3.42, SQLite refuses JSON that is nested deeper than this. */
enum { JSON_DEPTH_LIMIT = 1000 };

void json_add_string(Buf *out, Str text)
{
	buf_addc(out, '"');
	while (text.n) {
		size_t plain = 0;
		while (plain < text.n && text.p[plain] >= ' ' && text.p[plain] <= '~' &&
		       text.p[plain] != '"' && text.p[plain] != '\\')
			plain++;
		buf_add(out, str_upto(text, plain));
		text = str_from(text, plain);
		if (!text.n)
			break;
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(text, &c);
		if (c == '"' || c == '\\' || c == '\n' || c == '\t') {
			buf_addc(out, '\\');
			buf_addc(out, (char)(c == '\n' ? 'n' : c == '\t' ? 't' : c));
		} else if (is_control(c) || sets_direction(c)) {
			buf_printf(out, "\\u%04x", c);
		} else {
			utf8_add(out, c);
		}
		text = str_from(text, MAX(length, 1));
	}
	buf_addc(out, '"');
}

static int enter(void *depth)
{
	return ++*(int *)depth <= JSON_DEPTH_LIMIT;
}

static int leave(void *depth)
{
	return --*(int *)depth >= 0;
}

bool json_check(Str text)
{
	static const yajl_callbacks callbacks = {.yajl_start_map = enter,
						 .yajl_end_map = leave,
						 .yajl_start_array = enter,
						 .yajl_end_array = leave};
	/* yajl takes these two for white space, and SQLite does not. */
	if (str_find(text, '\f') < text.n || str_find(text, '\v') < text.n)
		return fail("it holds a control character");
	int depth = 0;
	yajl_handle parser = yajl_alloc(&callbacks, NULL, &depth);
	bool ok = yajl_parse(parser, (const unsigned char *)text.p, text.n) == yajl_status_ok &&
		  yajl_complete_parse(parser) == yajl_status_ok;
	if (depth > JSON_DEPTH_LIMIT) {
		failure_set("it is nested over %d deep", JSON_DEPTH_LIMIT);
	} else if (!ok) {
		unsigned char *message = yajl_get_error(parser, 0, NULL, 0);
		failure_set("%.*s", FMT(str_trim(str_of((char *)message))));
		yajl_free_error(parser, message);
	}
	yajl_free(parser);
	return ok;
}
