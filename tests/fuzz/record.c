/* The input is a value to write, a field to unescape and a line to read. */
#include "record_laws.h"

#include "base/error.h"
#include "record/item.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_rewriting(const Record *record, Buf *out)
{
	Record again;
	record_rewrite(out, record, record->field[F_META]);
	assert(record_parse(&again, str_upto(buf_str(out), out->n - 1)));
	for (size_t i = 0; i < COUNT(again.field); i++)
		assert(str_eq(again.field[i], record->field[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Str input = {(const char *)data, size};
	const char *law = broken_record_law(input);
	if (law) {
		report("broken: %s", law);
		abort();
	}

	Buf out = {0};
	unescape(&out, input);
	assert(out.n <= size && out.n * 4 >= size);
	out.n = 0;
	Record record;
	if (record_parse(&record, str_cut(&input, '\n'))) {
		if (record.kind <= RECORD_LINK)
			check_rewriting(&record, &out);
		if (record.kind == RECORD_ITEM && item_json(&record, &out))
			assert(utf8_valid(buf_str(&out)) && out.p[0] == '{');
	}
	buf_free(&out);
	return 0;
}
