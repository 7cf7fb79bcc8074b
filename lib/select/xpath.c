#include "select/xpath.h"

#include "html/tree.h"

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

/* The context owns the value. `prepare`, unless NULL, sees it when it is new. */
static xmlXPathObject *kept_value(xmlXPathParserContext *call, void (*prepare)(xmlNodeSet *))
{
	const XPathPart *part = pop_part(call);
	xmlXPathContext *context = call->context;
	xmlXPathObject *value = xmlHashLookup(context->varHash, BAD_CAST part->key);
	if (!value && (value = evaluate(call, part, (xmlNode *)context->doc))) {
		xmlXPathRegisterVariable(context, BAD_CAST part->key, value);
		if (prepare && !xmlXPathNodeSetIsEmpty(value->nodesetval))
			prepare(value->nodesetval);
	}
	return value;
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
	xmlXPathObject *value = kept_value(call, NULL);
	if (value)
		valuePush(call, copy_of(call->context, value));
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

static int compare_addresses(const void *a, const void *b)
{
	return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int by_address(const void *left, const void *right)
{
	return compare_addresses(*(xmlNode *const *)left, *(xmlNode *const *)right);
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

/* xmlXPathOrderDocElems numbers the elements -1, -2 and so on, in their `content`. */
static intptr_t place_of(const xmlNode *element)
{
	return -(intptr_t)element->content;
}

static int compare_sibling(const xmlNode *element, const xmlNode *parent, intptr_t place)
{
	int order = compare_addresses(element->parent, parent);
	return order ? order : (place_of(element) > place) - (place_of(element) < place);
}

static int by_parent(const void *left, const void *right)
{
	const xmlNode *other = *(xmlNode *const *)right;
	return compare_sibling(*(xmlNode *const *)left, other->parent, place_of(other));
}

static void group_siblings(xmlNodeSet *set)
{
	qsort(set->nodeTab, (size_t)set->nodeNr, sizeof(xmlNode *), by_parent);
}

/* Where an element with this parent and place belongs, in a set that group_siblings has sorted. */
static int index_for(const xmlNodeSet *set, const xmlNode *parent, intptr_t place)
{
	int low = 0, high = xmlXPathNodeSetGetLength(set);
	while (low < high) {
		int middle = low + (high - low) / 2;
		if (compare_sibling(set->nodeTab[middle], parent, place) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void count_siblings(xmlXPathParserContext *call, intptr_t first, intptr_t end)
{
	const xmlNode *parent = call->context->node->parent;
	const xmlXPathObject *value = kept_value(call, group_siblings);
	if (value)
		xmlXPathReturnNumber(call, index_for(value->nodesetval, parent, end) -
						   index_for(value->nodesetval, parent, first));
}

static void call_before(xmlXPathParserContext *call, int count)
{
	(void)count;
	count_siblings(call, 0, place_of(call->context->node));
}

static void call_after(xmlXPathParserContext *call, int count)
{
	(void)count;
	count_siblings(call, place_of(call->context->node) + 1, INTPTR_MAX);
}

static void call_html(xmlXPathParserContext *call, int count)
{
	(void)count;
	xmlXPathReturnBoolean(call, tree_is_html(call->context->doc));
}

void xpath_add_functions(xmlXPathContext *context)
{
	xmlXPathRegisterFunc(context, BAD_CAST "swim-once", call_once);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-each", call_each);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-shared", call_each);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-union", call_union);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-before", call_before);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-after", call_after);
	xmlXPathRegisterFunc(context, BAD_CAST "swim-html", call_html);
}
