#include "record/wire.h"

#include "record/meta.h"

#include <nettle/base64.h>

static int64_t check_of(Str bytes, Str body)
{
	return (int64_t)((str_hash(bytes) ^ str_hash(body)) >> 8);
}

void wire_add_bytes(Buf *meta, Str bytes, Str body)
{
	struct base64_encode_ctx encoder;
	base64url_encode_init(&encoder);
	meta_add_int(meta, "wire-check", check_of(bytes, body));
	buf_add(meta, S("&wire-body="));
	char *to = buf_room(meta, BASE64_ENCODE_LENGTH(bytes.n) + BASE64_ENCODE_FINAL_LENGTH);
	size_t count = base64_encode_update(&encoder, to, bytes.n, (const uint8_t *)bytes.p);
	count += base64_encode_final(&encoder, to + count);
	while (to[count - 1] == '=')
		count--;
	meta->n += count;
}

Wire wire_of(const Record *page, Str body, Str shared, Buf *scratch)
{
	Str meta = page->field[F_META], rest = meta, text;
	Wire wire = {.bytes = shared};
	if (!meta_next(&rest, "wire-coding", &wire.coding))
		return (Wire){0};
	if (shared.n || !meta_next(&rest, "wire-body", &text))
		return wire;
	struct base64_decode_ctx decoder;
	base64url_decode_init(&decoder);
	scratch->n = 0;
	size_t count = BASE64_DECODE_LENGTH(text.n);
	uint8_t *to = (uint8_t *)buf_room(scratch, count);
	if (base64_decode_update(&decoder, &count, to, text.n, text.p))
		scratch->n = count;
	if (check_of(buf_str(scratch), body) == meta_int(meta, "wire-check", -1))
		wire.bytes = buf_str(scratch);
	return wire;
}
