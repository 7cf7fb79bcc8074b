/* The body table, which holds any bytes once, and the dictionaries that they are packed with. */
#ifndef SWIM_BODIES_H
#define SWIM_BODIES_H

#include "state/transaction.h"

/* Returns the id of the row that holds the body, after adding it if need be. */
int64_t bodies_store(State *state, const Run *run, const Body *body);
/*
 * Decompresses a body. The bytes are valid until the next call on this codec. With `as_sent`, it
 * gives them as the server sent them if it can, and says whether it could.
 */
bool bodies_read(State *state, Codec *codec, int64_t id, Str *bytes, bool *as_sent);
/* False if there is no such dictionary. */
bool bodies_load_dictionary(State *state, int64_t id, Dictionary *dictionary);

#endif
