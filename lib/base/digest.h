/* SHA-1 and SHA-256, whose calls differ between Nettle 3 and Nettle 4. */
#ifndef SWIM_DIGEST_H
#define SWIM_DIGEST_H

#include "base/buf.h"

#include <nettle/nettle-meta.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

typedef struct {
	const struct nettle_hash *kind;
	union {
		struct sha1_ctx sha1;
		struct sha256_ctx sha256;
	} state;
} Digest;

/* `kind` is &nettle_sha1 or &nettle_sha256. There is nothing to free. */
Digest digest_start(const struct nettle_hash *kind);
void digest_feed(Digest *digest, Str bytes);
/* These end the digest and append it: in lower-case hexadecimal, or in Base32 (RFC 4648, 6). */
void digest_add_hex(Buf *out, Digest *digest);
void digest_add_base32(Buf *out, Digest *digest);

#endif
