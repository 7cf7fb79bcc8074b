#include "select/xpath.h"

#include <libxml/xpathInternals.h>

/* Takes a part's number off the stack. */
static const XPathPart *pop_part(xmlXPathParserContext *call)
{
	const XPathParts *parts = call->context->userData;
	return &parts->at[(size_t)xmlXPathPopNumber(call)];
}

static xmlXPathObject *evaluate(xmlXPathParserContext *call, const XPathPart *part, xmlNode *from)
{
	xmlXPathContext *context = call->context;
	xmlNode *node = context->node;
	int size = context->contextSize, position = context->proximityPosition;
	int depth = context->depth;
	context->node = from;
	xmlXPathObject *result = xmlXPathCompiledEval(part->compiled, context);
	context->node = node;
	context->contextSize = size;
	context->proximityPosition = position;
	context->depth = depth;
	if (!result)
		call->error = XPATH_EXPR_ERROR; /* the context keeps the real cause */
	return result;
}

/* The copy is work that libxml2 would not count against its limit. */
static xmlXPathObject *copy_of(xmlXPathContext *context, xmlXPathObject *value)
{
	context->opCount += value ? (unsigned long)xmlXPathNodeSetGetLength(value->nodesetval) : 0;
	return xmlXPathObjectCopy(value);
}

static void call_once(xmlXPathParserContext *call, int count)
{
	(void)count;
	const XPathPart *part = pop_part(call);
	xmlXPathContext *context = call->context;
	xmlXPathObject *value = xmlHashLookup(context->varHash, BAD_CAST part->key);
	if (!value && (value = evaluate(call, part, (xmlNode *)context->doc)))
		xmlXPathRegisterVariable(context, BAD_CAST part->key, value);
	if (value)
		valuePush(call, copy_of(context, value));
}

/* The context keeps the part's last value, with the node that it came from in `user`. */
static xmlXPathObject *evaluate_or_recall(xmlXPathParserContext *call, const XPathPart *part,
					  xmlNode *from)
{
	xmlXPathObject *value = xmlHashLookup(call->context->varHash, BAD_CAST part->key);
	if ((!value || value->user != from) && (value = evaluate(call, part, from))) {
		value->user = from;
		xmlXPathRegisterVariable(call->context, BAD_CAST part->key, value);
	}
	return copy_of(call->context, value);
}

static int by_address(const void *left, const void *right)
{
	uintptr_t a = (uintptr_t)(*(xmlNode *const *)left),
		  b = (uintptr_t)(*(xmlNode *const *)right);
	return (a > b) - (a < b);
}

/* libxml2 puts the nodes back in the document's order wherever that matters. */
static void remove_repeats(xmlNodeSet *set)
{
	if (set->nodeNr < 2)
		return;
	qsort(set->nodeTab, (size_t)set->nodeNr, sizeof(xmlNode *), by_address);
	int kept = 1;
	for (int i = 1; i < set->nodeNr; i++)
		if (set->nodeTab[i] != set->nodeTab[kept - 1])
			set->nodeTab[kept++] = set->nodeTab[i];
	set->nodeNr = kept;
}

/* Adds an object's nodes to `set`, and frees the object. The tree has no namespaces to add. */
static void move_nodes(xmlXPathParserContext *call, xmlNodeSet *set, xmlXPathObject *from)
{
	if (from && from->type != XPATH_NODESET)
		xmlXPathErr(call, XPATH_INVALID_TYPE);
	for (int i = 0; from && i < xmlXPathNodeSetGetLength(from->nodesetval); i++)
		if (from->nodesetval->nodeTab[i]->type != XML_NAMESPACE_DECL)
			xmlXPathNodeSetAddUnique(set, from->nodesetval->nodeTab[i]);
	xmlXPathFreeObject(from);
}

static void return_nodes(xmlXPathParserContext *call, xmlNodeSet *set)
{
	remove_repeats(set);
	xmlXPathNodeSetSort(set);
	valuePush(call, xmlXPathWrapNodeSet(set));
}

static void call_each(xmlXPathParserContext *call, int count)
{
	enum { FEW_NODES = 1024 };
	(void)count;
	bool shared = xmlStrEqual(call->context->function, BAD_CAST "swim-shared");
	const XPathPart *part = pop_part(call);
	xmlNodeSet *starts = xmlXPathNodeSetCreate(NULL), *found = xmlXPathNodeSetCreate(NULL);
	move_nodes(call, starts, valuePop(call));
	for (int i = 0, distinct = FEW_NODES; i < starts->nodeNr && !call->error; i++) {
		move_nodes(
			call, found,
			(shared ? evaluate_or_recall : evaluate)(call, part, starts->nodeTab[i]));
		if (found->nodeNr > 2 * distinct) {
			/* Sorting is work too, or //li/following::li would sort for a minute. */
			call->context->opCount += 8 * (unsigned long)found->nodeNr;
			remove_repeats(found);
			distinct = MAX(found->nodeNr, FEW_NODES);
		}
	}
	xmlXPathFreeNodeSet(starts);
	return_nodes(call, found);
}

static void call_union(xmlXPathParserContext *call, int count)
{
	xmlNodeSet *found = xmlXPathNodeSetCreate(NULL);
	while (count--)
		move_nodes(call, found, valuePop(call));
	return_nodes(call, found);
}

void xpath_add_functions(xmlXPathContext *context)
{
	xmlXPathRegisterFunc(context, BAD_CAST "swim-once", call_once);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-each", call_each);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-shared", call_each);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-union", call_union);
}
