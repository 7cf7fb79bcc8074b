/* The table behind charset.h: each encoding's labels, and the iconv converter closest to it. */
#ifndef SWIM_ENCODING_H
#define SWIM_ENCODING_H

#include "base/str.h"

typedef enum { UTF_8, SINGLE_BYTE, MULTI_BYTE, UTF_16, REPLACEMENT } EncodingKind;

typedef struct {
	const char *name;
	EncodingKind kind;
	const char *converter; /* iconv's name, or NULL if none is needed */
	const char *labels;    /* beside the name, with spaces between */
} Encoding;

enum { ENCODING_COUNT = 40 };
extern const Encoding encodings[ENCODING_COUNT];

/* The encoding with that label, or NULL. */
const Encoding *encoding_labelled(Str label);

#endif
