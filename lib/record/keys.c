#include "record/keys.h"

#include "base/error.h"
#include "record/meta.h"

enum {
	OF_JOB = 1 << RECORD_JOB,
	OF_PAGE = 1 << RECORD_PAGE,
	OF_LINK = 1 << RECORD_LINK,
	OF_ITEM = 1 << RECORD_ITEM,
	OF_HOST = 1 << RECORD_HOST,
};

typedef enum {
	TEXT_KEY,
	LINE_KEY, /* text that becomes a header's value */
	FLAG_KEY,
	INTEGER_KEY,
	POSITIVE_KEY,
	TIME_KEY,
	METHOD_KEY,
	DATA_KEY,
} KeyType;

typedef struct {
	Str name;
	unsigned kinds;
	KeyType type;
	KeySetter setter;
	bool stored;
} Key;

static const Key keys[] = {
#define KEY(name, ...) {{name, sizeof(name) - 1}, __VA_ARGS__},
#include "record/keys.def"
#undef KEY
};

static const Key *key_of(Str pair, unsigned kinds)
{
	Str name = str_cut(&pair, '=');
	for (const Key *key = keys; key < keys + COUNT(keys); key++)
		if ((key->kinds & kinds) && str_eq(key->name, name))
			return key;
	return NULL;
}

void meta_copy_except(Buf *meta, Str from, unsigned setters)
{
	while (from.n) {
		Str pair = str_cut(&from, '&');
		const Key *key = key_of(pair, OF_JOB | OF_PAGE);
		if (!key || !(key->setter & setters))
			meta_copy(meta, pair);
	}
}

void meta_copy_stored(Buf *meta, Str from, RecordKind kind)
{
	while (from.n) {
		Str pair = str_cut(&from, '&');
		const Key *key = key_of(pair, kind == RECORD_HOST ? OF_HOST : OF_JOB | OF_PAGE);
		if (!key || key->stored)
			meta_copy(meta, pair);
	}
}

static bool is_printable(Str text)
{
	while (text.n && text.p[0] >= ' ' && text.p[0] <= '~')
		text = str_from(text, 1);
	return !text.n;
}

/* Returns NULL, or what the value should have been. */
static const char *expected(KeyType type, Str value)
{
	int64_t whole = 0;
	double number;
	bool is_whole = str_to_int(value, &whole) && llabs(whole) <= INT32_MAX;
	switch (type) {
	case LINE_KEY:
		return is_printable(value) ? NULL : "one line of ASCII";
	case FLAG_KEY:
		return is_whole && (whole == 0 || whole == 1) ? NULL : "0 or 1";
	case INTEGER_KEY:
		return is_whole ? NULL : "a whole number in range";
	case POSITIVE_KEY:
		return is_whole && whole > 0 ? NULL : "a whole number above 0";
	case TIME_KEY:
		return str_to_number(value, &number) ? NULL : "a number of seconds";
	case METHOD_KEY:
		return str_case_eq(value, S("GET")) || str_case_eq(value, S("POST"))
			       ? NULL
			       : "GET or POST";
	case DATA_KEY:
		return value.n <= DATA_LIMIT ? NULL : "within the limit of 64 KiB";
	default:
		return NULL;
	}
}

bool meta_check(Str meta, RecordKind kind)
{
	Buf decoded = {0};
	bool ok = true;
	while (ok && meta.n) {
		Str pair = str_cut(&meta, '&'), value = pair;
		const Key *key = key_of(str_cut(&value, '='), 1U << kind);
		if (!key || key->type == TEXT_KEY)
			continue;
		const char *wanted = expected(key->type, meta_decode(value, &decoded));
		ok = !wanted || fail("%.*s, which is not %s", FMT(str_upto(pair, 60)), wanted);
	}
	buf_free(&decoded);
	return ok;
}
