/* The changes between two texts, as diff(1) finds and prints them. */
#ifndef SWIM_UNIFIED_H
#define SWIM_UNIFIED_H

#include "base/buf.h"

typedef struct {
	Str label; /* printable, or empty if there is no such version */
	Str text;
} DiffSide;

/*
 * Writes a unified diff to stdout. Bytes that are not UTF-8, and controls other than tabs and
 * line ends, are spelled \xHH. Text that has a NUL is only said to differ.
 */
bool unified_print(DiffSide earlier, DiffSide later);

#endif
