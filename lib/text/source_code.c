#include "text/source_code.h"

#include "text/names.h"

/* How far a <pre> may be from the wrappers that describe it. */
enum { MOST_WRAPPERS = 8, MOST_BESIDE = 48 };

static bool is_line(const Dom *dom, uint32_t index)
{
	if (dom->nodes.at[index].element != EL_DIV)
		return false;
	for (Str classes = class_of(dom, index); classes.n;) {
		Str name = str_cut(&classes, ' ');
		if (str_eq(name, S("line")) || str_ends(name, S("-line")) ||
		    str_ends(name, S("Line")))
			return true;
	}
	return false;
}

/* Poems and addresses have a div for each line too. */
static bool is_said_to_be_code(const Dom *dom, uint32_t index)
{
	for (int level = 0; index && level < 3; level++, index = dom->nodes.at[index].parent)
		if (dom->nodes.at[index].element == EL_CODE ||
		    name_has_word(class_of(dom, index),
				  S("fragment code codeblock highlight hljs source sourcecode "
				    "syntax snippet listing programlisting language editor")))
			return true;
	return false;
}

/* 0 if text comes first. */
static uint32_t first_element_in(const Dom *dom, uint32_t parent)
{
	for (uint32_t i = parent + 1; i < MIN(dom->nodes.at[parent].end, parent + 4); i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (!node->blank)
			return node->is_text ? 0 : i;
	}
	return 0;
}

/* Such code is often indented with no-break spaces, which no compiler takes. */
static void plain_spaces(Dom *dom, DomNode *node)
{
	char *text = dom->text.p + node->start;
	uint32_t size = 0;
	for (uint32_t i = 0; i < node->size; i++) {
		bool no_break = str_starts((Str){text + i, node->size - i}, S("\u00A0"));
		text[size++] = (char)(no_break ? ' ' : text[i]);
		i += no_break;
	}
	node->size = size;
}

/* The source of a diagram, which a script would draw. */
static bool is_diagram(const Dom *dom, uint32_t index)
{
	return is_among(S("mermaid"), class_of(dom, index));
}

void code_recognise(Dom *dom, uint32_t index)
{
	DomNode *nodes = dom->nodes.at;
	if (nodes[index].end == index + 2 && nodes[index + 1].is_text && is_diagram(dom, index))
		nodes[index].element = EL_PRE;
	uint32_t first = first_element_in(dom, index);
	if (!first ||
	    !(is_line(dom, first) ||
	      (nodes[index].element == EL_CODE && nodes[first].element == EL_DIV)) ||
	    !is_said_to_be_code(dom, index))
		return;
	nodes[index].element = EL_PRE;
	/* Beside the lines are tooltips, which a style sheet hides. */
	EACH_CHILD (child, dom, index)
		if (name_has_word(class_of(dom, child), S("ttc tooltip")))
			dom_hide(dom, child);
	for (uint32_t i = index; i < nodes[index].end; i++)
		if (nodes[i].is_text && nodes[i].size)
			plain_spaces(dom, &nodes[i]);
}

/* How many numbers an element holds, if each is one more than the last and it has nothing else. */
static size_t count_line_numbers(const Dom *dom, uint32_t root)
{
	size_t count = 0;
	int64_t number, last = 0;
	for (uint32_t i = root; i < dom->nodes.at[root].end; i++) {
		const DomNode *node = &dom->nodes.at[i];
		for (Str text = node->is_text ? dom_text(dom, node) : S(""); text.n;) {
			Str line = str_trim(str_cut(&text, '\n'));
			line.n -= str_ends(line, S(":")) || str_ends(line, S("."));
			if (!line.n)
				continue;
			if (!str_to_int(line, &number) || (count++ && number != last + 1))
				return 0;
			last = number;
		}
	}
	return count;
}

static bool names_line_numbers(Str classes)
{
	return name_has_word(classes, S("lineno linenos linenodiv linenum linenumber linenumbers "
					"linenr gutter ln lnt lines")) ||
	       (name_has_word(classes, S("line")) &&
		name_has_word(classes, S("number numbers num no")));
}

/* A highlighter that writes styles in place of classes still keeps numbers from being copied. */
static bool is_marked_as_numbers(const Dom *dom, uint32_t index)
{
	Str style = dom_attribute(dom, &dom->nodes.at[index], S("style"));
	return names_line_numbers(class_of(dom, index)) ||
	       str_contains(style, S("user-select:none")) ||
	       str_contains(style, S("user-select: none"));
}

/* A style sheet may lay a column of numbers, or the language's name, over the code. */
static void hide_overlays(Dom *dom, uint32_t pre)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t parent = nodes[pre].parent, next = nodes[pre].end;
	next += next < nodes[parent].end && nodes[next].blank;
	if (next < nodes[parent].end && nodes[next].element == EL_DIV &&
	    is_marked_as_numbers(dom, next) && first_element_in(dom, next) &&
	    nodes[first_element_in(dom, next)].element == EL_SPAN && count_line_numbers(dom, next))
		dom_hide(dom, next);
	uint32_t label = nodes[pre - 1].parent;
	if (label == pre - 2 && label != parent && nodes[pre - 1].is_text &&
	    name_has_word(class_of(dom, label), S("lang language")) &&
	    str_case_eq(dom_text(dom, &nodes[pre - 1]), code_language(dom, pre)))
		dom_hide(dom, label);
}

static void hide_numbers_beside(Dom *dom, uint32_t pre)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t holder = pre;
	for (int level = 0; level < 4 && holder && pre - holder < MOST_BESIDE;
	     level++, holder = nodes[holder].parent) {
		uint32_t first = first_element_in(dom, nodes[holder].parent);
		if (!first || first == holder || nodes[first].hidden ||
		    nodes[first].end + 1 < holder)
			continue;
		bool named = names_line_numbers(class_of(dom, first));
		if (!named && nodes[first].element != EL_TD)
			return;
		if (count_line_numbers(dom, first) >= (named ? 1 : 2)) {
			dom_hide(dom, first);
			return;
		}
	}
}

void code_hide_decoration(Dom *dom, uint32_t pre)
{
	enum { LARGEST_NUMBER = 4 }; /* nodes */
	DomNode *nodes = dom->nodes.at;
	hide_numbers_beside(dom, pre);
	hide_overlays(dom, pre);
	/* A template indents only the first line of a diagram. */
	for (DomNode *text = &nodes[pre + 1];
	     nodes[pre].end > pre + 1 && text->is_text && text->size &&
	     ascii_space(dom->text.p[text->start]) && is_diagram(dom, pre);
	     text->size--)
		text->start++;
	for (uint32_t i = pre + 1; i < nodes[pre].end; i++) {
		DomNode *node = &nodes[i];
		if (node->hidden)
			continue;
		if (node->is_text) {
			/* A line break in the source between two divs is not another line. */
			bool after_div = false;
			for (uint32_t j = i - 1; j > node->parent; j = nodes[j].parent)
				after_div = nodes[j].element == EL_DIV;
			bool before_div =
				i + 1 < nodes[node->parent].end && node[1].element == EL_DIV;
			if ((after_div || before_div) && node->blank)
				dom_hide(dom, i);
		} else if (node->element == EL_BUTTON ||
			   ((node->end - i <= LARGEST_NUMBER || node->parent == pre) &&
			    node->element != EL_CODE && count_line_numbers(dom, i) &&
			    is_marked_as_numbers(dom, i) &&
			    !str_listed(class_of(dom, i), ' ', S("line")))) {
			dom_hide(dom, i);
		}
	}
}

static Str language_in_classes(Str classes, bool on_wrapper)
{
	static const char *const prefixes[] = {
		"language-", "highlight-source-", "highlight-", "src-", "brush:", "lang-"};
	for (bool follows = false; classes.n;) {
		Str name = str_cut(&classes, ' ');
		if (follows)
			return name;
		follows = str_eq(name, S("brush:")) || str_eq(name, S("sourceCode"));
		/* On a wrapper, lang-en is as likely as lang-c. */
		for (size_t i = 0; !follows && i < COUNT(prefixes) - on_wrapper; i++) {
			Str prefix = str_of(prefixes[i]);
			Str language = str_starts(name, prefix) ? str_from(name, prefix.n) : S("");
			if (language.n && !str_listed(S("default none wrap wrapper container block "
							"code table lines"),
						      ' ', language))
				return language;
		}
	}
	return S("");
}

static Str language_named(const Dom *dom, uint32_t index, bool on_wrapper)
{
	const DomNode *node = &dom->nodes.at[index];
	Str name = language_in_classes(class_of(dom, index), on_wrapper);
	if (!name.n)
		name = dom_attribute(dom, node, S("data-lang"));
	if (!name.n)
		name = dom_attribute(dom, node, S("data-language"));
	size_t length = 0;
	while (length < name.n && (ascii_letter(name.p[length]) ||
				   str_contains(S("0123456789+#-_"), (Str){name.p + length, 1})))
		length++;
	return str_upto(name, length);
}

/* The HTML Standard suggests class="language-c" on the <code>. */
Str code_language(const Dom *dom, uint32_t pre)
{
	const DomNode *nodes = dom->nodes.at;
	Str language = nodes[pre].is_diff ? S("diff") : is_diagram(dom, pre) ? S("mermaid") : S("");
	for (uint32_t i = pre; !language.n && i < MIN(pre + 4, nodes[pre].end); i++)
		if (i == pre || nodes[i].element == EL_CODE)
			language = language_named(dom, i, false);
	uint32_t outer = nodes[pre].parent, most = 2 * (nodes[pre].end - pre) + MOST_BESIDE;
	for (int level = 0; !language.n && level < MOST_WRAPPERS; level++) {
		if (!outer || nodes[outer].element == EL_BODY || nodes[outer].end - outer > most)
			break;
		language = language_named(dom, outer, true);
		outer = nodes[outer].parent;
	}
	return language;
}
