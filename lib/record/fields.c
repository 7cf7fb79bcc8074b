#include "record/fields.h"

#include "base/utf8.h"

#include <yajl/yajl_parse.h>

typedef struct {
	yajl_handle parser;
	Str json;
	bool decode;
	FieldVisitor *visit;
	void *context;
	int depth;
	size_t start; /* of the present member's value, or of the punctuation before it */
	Buf name, value;
} Splitter;

static void mark_start(Splitter *splitter)
{
	splitter->start = yajl_get_bytes_consumed(splitter->parser);
}

/* Called when any value has been read. `text` is what it stands for, if that is not its JSON. */
static int end_value(Splitter *splitter, const Str *text)
{
	if (splitter->depth != 1)
		return true;
	size_t end = yajl_get_bytes_consumed(splitter->parser);
	Str value = str_trim(str_from(str_upto(splitter->json, end), splitter->start));
	if (value.p[0] == ':' || value.p[0] == ',')
		value = str_trim(str_from(value, 1));
	if (splitter->decode && !text) {
		splitter->value.n = 0;
		json_compact(&splitter->value, value);
		value = buf_str(&splitter->value);
	}
	splitter->visit(splitter->context, buf_str(&splitter->name),
			splitter->decode && text ? *text : value);
	splitter->start = end;
	return true;
}

static int on_null(void *splitter)
{
	return end_value(splitter, &S(""));
}

static int on_boolean(void *splitter, int value)
{
	(void)value;
	return end_value(splitter, NULL);
}

static int on_number(void *splitter, const char *text, size_t length)
{
	return end_value(splitter, &(Str){text, length});
}

static int on_string(void *splitter, const unsigned char *text, size_t length)
{
	return end_value(splitter, &(Str){(const char *)text, length});
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	Splitter *splitter = context;
	if (splitter->depth == 1) {
		buf_set(&splitter->name, (Str){(const char *)text, length});
		mark_start(splitter);
	}
	return true;
}

static int on_open(void *context)
{
	Splitter *splitter = context;
	if (++splitter->depth == 1)
		mark_start(splitter);
	return true;
}

static int on_close(void *context)
{
	Splitter *splitter = context;
	splitter->depth--;
	return end_value(splitter, NULL);
}

/* 0xD8 for an escape that starts a surrogate pair, 0xDC for one that ends it. */
static int surrogate_at(Str json)
{
	return json.n >= 6 && str_starts(json, S("\\u")) ? hex_byte(str_from(json, 2)) & 0xFC : 0;
}

Str json_mend_surrogates(Str json, Buf *copy)
{
	for (size_t i = 0; (i += str_find(str_from(json, i), '\\')) + 1 < json.n;) {
		int half = surrogate_at(str_from(json, i));
		bool pair = half == 0xD8 && surrogate_at(str_from(json, i + 6)) == 0xDC;
		if (!pair && (half == 0xD8 || half == 0xDC)) {
			if (!copy->n)
				buf_add(copy, json);
			memcpy(copy->p + i + 2, S("fffd").p, 4);
		}
		i += pair ? 12 : 2;
	}
	return copy->n ? buf_str(copy) : json;
}

static void split(Splitter splitter)
{
	static const yajl_callbacks callbacks = {
		.yajl_null = on_null,
		.yajl_boolean = on_boolean,
		.yajl_number = on_number,
		.yajl_string = on_string,
		.yajl_map_key = on_key,
		.yajl_start_map = on_open,
		.yajl_end_map = on_close,
		.yajl_start_array = on_open,
		.yajl_end_array = on_close,
	};
	Buf copy = {0};
	Str json = json_mend_surrogates(splitter.json, &copy);
	splitter.parser = yajl_alloc(&callbacks, NULL, &splitter);
	yajl_config(splitter.parser, yajl_dont_validate_strings, 1);
	yajl_parse(splitter.parser, (const unsigned char *)json.p, json.n);
	yajl_free(splitter.parser);
	buf_free(&copy);
	buf_free(&splitter.name);
	buf_free(&splitter.value);
}

void fields_visit(Str json, FieldVisitor *visit, void *context)
{
	split((Splitter){.json = json, .decode = true, .visit = visit, .context = context});
}

void fields_visit_json(Str json, FieldVisitor *visit, void *context)
{
	split((Splitter){.json = json, .visit = visit, .context = context});
}

/* White space that keeps two words apart stays, so that what is not JSON does not become it. */
static bool separates_words(const Buf *out, Str rest)
{
	return out->n && rest.n > 1 && !ascii_space(rest.p[1]) &&
	       !strchr("[]{}:,\"", out->p[out->n - 1]) && !strchr("[]{}:,\"", rest.p[1]);
}

void json_compact(Buf *out, Str json)
{
	bool in_string = false, escaped = false;
	for (json = str_trim(json); json.n;) {
		uint32_t c = REPLACEMENT_CHARACTER;
		size_t length = utf8_decode(json, &c);
		if (!in_string && ascii_space(json.p[0]))
			buf_add(out, separates_words(out, json) ? S(" ") : S(""));
		else if (is_control(c))
			buf_printf(out, "\\u%04X", c);
		else
			utf8_add(out, c);
		in_string ^= c == '"' && !escaped;
		escaped = c == '\\' && !escaped;
		json = str_from(json, MAX(length, 1));
	}
}
