/* The body table, which holds any bytes once, and the dictionaries that they are packed with. */
#ifndef SWIM_BODIES_H
#define SWIM_BODIES_H

#include "state/transaction.h"

/* Returns the id of the row that holds the body, after adding it if need be. */
int64_t bodies_store(State *state, const Run *run, const Body *body);
/* Decompresses a body. The bytes are valid until the next call on this codec. */
bool bodies_read(State *state, Codec *codec, int64_t id, Str *bytes);
/* False if there is no such dictionary. */
bool bodies_load_dictionary(State *state, int64_t id, Dictionary *dictionary);

#endif
