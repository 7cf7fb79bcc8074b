#include "base/digest.h"

#include <nettle/version.h>

Digest digest_start(const struct nettle_hash *kind)
{
	Digest digest = {.kind = kind};
	kind->init(&digest.state);
	return digest;
}

void digest_feed(Digest *digest, Str bytes)
{
	if (bytes.n)
		digest->kind->update(&digest->state, bytes.n, (const uint8_t *)bytes.p);
}

/* Returns the number of bytes that it put in `sum`. */
static size_t finish(Digest *digest, uint8_t *sum)
{
#if NETTLE_VERSION_MAJOR >= 4
	digest->kind->digest(&digest->state, sum);
#else
	digest->kind->digest(&digest->state, digest->kind->digest_size, sum);
#endif
	return digest->kind->digest_size;
}

void digest_add_hex(Buf *out, Digest *digest)
{
	uint8_t sum[SHA256_DIGEST_SIZE];
	for (size_t i = 0, size = finish(digest, sum); i < size; i++)
		buf_printf(out, "%02x", sum[i]);
}

void digest_add_base32(Buf *out, Digest *digest)
{
	uint8_t sum[SHA256_DIGEST_SIZE + 1] = {0};
	for (size_t bit = 0, size = finish(digest, sum); bit < 8 * size; bit += 5) {
		int pair = sum[bit / 8] << 8 | sum[bit / 8 + 1];
		buf_addc(out, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[pair >> (11 - bit % 8) & 31]);
	}
}
