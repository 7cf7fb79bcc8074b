/* What a rule reads from a node that it matched. */
#ifndef SWIM_NODE_TEXT_H
#define SWIM_NODE_TEXT_H

#include "html/dom.h"

/* The work of visiting a node, in bytes. */
enum { NODE_COST = 8 };

/* Set `dom` and zero the rest. Each result lasts until the next call. */
typedef struct {
	const Dom *dom;
	Buf text, decoded;
	size_t work;  /* so far, in bytes */
	char parting; /* of number.h: the markup since the last text, or 0 */
	bool marks_digits, met_struck, skips_struck;
} NodeReader;

/* The text as a reader sees it, on one line unless it is preformatted, and trimmed. What is hidden
 * within the node is left out, but the node itself may be hidden. */
Str node_text(NodeReader *reader, Hit hit);
/* Likewise, but with all the white space within it. */
Str node_source_text(NodeReader *reader, Hit hit);
/* As node_text, with the marks of number.h between digits that only markup parts. What is
 * struck out is left out, unless no other number is there. */
Str node_number_text(NodeReader *reader, Hit hit);
/* An element's href or src. Only in XML, as in <loc>, may the link be its text. */
Str node_link(NodeReader *reader, Hit hit, bool html);
Str node_markup(NodeReader *reader, Hit hit);
void node_reader_free(NodeReader *reader);

#endif
