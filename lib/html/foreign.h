/*
 * Whether the tokenizer is within SVG or MathML, where <title>, <style> and <script> hold tags and
 * CDATA sections count (HTML Standard, 13.2.6.5). No tree is needed: only the elements open there.
 */
#ifndef SWIM_FOREIGN_H
#define SWIM_FOREIGN_H

#include "html/token.h"

enum { FOREIGN_DEPTH = 64 };

typedef enum { SPACE_HTML, SPACE_SVG, SPACE_MATH } Namespace;

/* Outside them when zeroed. */
typedef struct {
	size_t depth;
	struct {
		Str name;
		Namespace space;
		bool holds_html;
	} open[FOREIGN_DEPTH];
} Foreign;

/* Takes note of a tag, and returns whether it starts a foreign element. */
bool foreign_follow(Foreign *foreign, const Token *tag);

static inline bool foreign_is_current(const Foreign *foreign)
{
	return foreign->depth && foreign->open[foreign->depth - 1].space != SPACE_HTML;
}

#endif
