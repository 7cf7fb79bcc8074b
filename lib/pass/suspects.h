/*
 * Finding block pages. Pages that differed or are new, and now have one title, one body or one
 * redirect target, are suspects. When nothing else is left, a page of each one's site that has not
 * changed so is requested as a witness, and then the suspects are requested again. One that answers
 * the same is believed if its witness was served as before. Otherwise it is stale.
 *
 * A block that cuts a chain of listings shows on one page only. So a page that has lost its title
 * and all its entries, which are its items or a sitemap's URLs, is a suspect too. If it alone led
 * to more items, or is a sitemap that alone led to a page, it is stale for a night at least.
 *
 * Some changes are ordinary: pages of one site now have one error status, or have lost their
 * entries and kept their titles. Those are cleared unless their witness is refused.
 *
 * The witness goes first: a block that covers both answers of a suspect must then cover it too.
 */
#ifndef SWIM_SUSPECTS_H
#define SWIM_SUSPECTS_H

#include "state/transaction.h"

/* In SQL: two responses have one status, and one title or none. An unknown title is any. */
#define LOOK_THE_SAME(a, b)                                                                        \
	"(" a ".status = " b ".status AND coalesce(" a ".title = " b ".title OR NOT (" a           \
	".title | " b ".title) & 1, 1))"

/* Takes the next of those steps. Returns false if none is left. */
bool suspects_advance(State *state, const Run *run);

/* The page where a request's stored redirects end. */
typedef struct {
	int status; /* 0 if they lead to none */
	int64_t site, hash, title;
	int64_t place, start; /* hashes of its URL and the request's own, without their queries */
	bool has_query;
	int entries; /* a rank: the URLs of a sitemap are above items, and those above none */
} Landing;

Landing suspects_landing(State *state, int64_t request);

#endif
