/* The digests of WARC records: SHA-1 in Base32, which is what archives index by. */
#ifndef SWIM_WARC_DIGEST_H
#define SWIM_WARC_DIGEST_H

#include "base/buf.h"

#include <nettle/sha1.h>

static inline void warc_digest_feed(struct sha1_ctx *hash, Str bytes)
{
	if (bytes.n)
		sha1_update(hash, bytes.n, (const uint8_t *)bytes.p);
}

/* Ends the hash, and appends it as "sha1:" and 32 characters (RFC 4648, 6). */
static inline void warc_digest_add(Buf *out, struct sha1_ctx *hash)
{
	uint8_t sum[SHA1_DIGEST_SIZE + 1] = {0};
	sha1_digest(hash, SHA1_DIGEST_SIZE, sum);
	buf_add(out, S("sha1:"));
	for (int bit = 0; bit < 8 * SHA1_DIGEST_SIZE; bit += 5) {
		int pair = sum[bit / 8] << 8 | sum[bit / 8 + 1];
		buf_addc(out, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[pair >> (11 - bit % 8) & 31]);
	}
}

#endif
