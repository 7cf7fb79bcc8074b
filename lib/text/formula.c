#include "text/formula.h"

#include "text/mathml.h"
#include "text/names.h"
#include "text/plain.h"

enum { LONGEST_TEX = 4096, MOST_LINES = 64, MOST_WRAPPERS = 3 };

/* The closing delimiter, if `text` starts with an opening one. */
static Str closer_for(Str text)
{
	return str_starts(text, S("\\("))   ? S("\\)")
	       : str_starts(text, S("\\[")) ? S("\\]")
	       : str_starts(text, S("$$"))  ? S("$$")
					    : S("");
}

/* "$$ - $$$" is a range of prices, and "the $$ variable, or $$" is prose. */
static bool could_be_tex(Str tex, Str closer)
{
	Str trimmed = str_trim(tex);
	if (!trimmed.n || closer.p[0] != '$')
		return trimmed.n;
	bool wordy = false, marked = false;
	for (size_t i = 0; i < tex.n; i++) {
		wordy |= ascii_letter(tex.p[i]) || ascii_digit(tex.p[i]);
		marked |= tex.p[i] && strchr("\\^_={+<>", tex.p[i]);
	}
	return wordy && tex.p[0] != '$' && (marked || !str_contains(trimmed, S(" ")));
}

/* Returns the length of the TeX that starts `text`, or text.n if it is not closed. */
static size_t tex_length(Str text, Str closer)
{
	for (size_t i = 0; i < text.n; i += 1 + (text.p[i] == '\\')) {
		if (str_starts(str_from(text, i), closer))
			return i;
		if (str_eq(closer_for(str_from(text, i)), closer))
			break;
	}
	return text.n;
}

/* An environment needs no delimiters, if it is all of the text. */
static bool is_environment(Str text)
{
	return str_starts(text, S("\\begin{")) && str_ends(text, S("}")) &&
	       str_contains(text, S("\\end{"));
}

bool formula_find(Str text, Formula *formula)
{
	if (is_environment(str_trim(text))) {
		*formula = (Formula){.tex = str_trim(text), .display = true};
		return true;
	}
	for (size_t i = 0; i + 1 < text.n; i++) {
		if (text.p[i] != '\\' && text.p[i] != '$')
			continue;
		Str closer = closer_for(str_from(text, i)), rest = str_from(text, i + 2);
		size_t length = closer.n ? tex_length(rest, closer) : rest.n;
		if (length < rest.n && !str_starts(str_from(rest, length), S("$$$")) &&
		    could_be_tex(str_upto(rest, length), closer)) {
			*formula = (Formula){str_upto(text, i), str_upto(rest, length),
					     str_from(rest, length + 2), closer.p[1] != ')'};
			return true;
		}
		i += closer.n || text.p[i] == '\\';
	}
	return false;
}

static void become_formula(Dom *dom, uint32_t index, Str tex, bool display)
{
	Formula delimited;
	if (formula_find(str_trim(tex), &delimited) && !delimited.before.n && !delimited.after.n) {
		tex = delimited.tex;
		display |= delimited.display;
	}
	tex = str_trim(tex);
	if (tex.n > 2 && tex.p[0] == '$' && str_ends(tex, S("$")))
		tex = str_trim((Str){tex.p + 1, tex.n - 2});
	text_replace(dom, index, tex)->formula = display ? DISPLAY_FORMULA : INLINE_FORMULA;
}

static bool is_rendering(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	return str_eq(dom_attribute(dom, node, S("aria-hidden")), S("true"));
}

/* Typesetters wrap MathML, for screen readers, together with a rendering that those are to skip. */
static uint32_t wrapper_of(const Dom *dom, uint32_t math)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t inner = math;
	for (int level = 0; level < MOST_WRAPPERS; level++) {
		uint32_t outer = nodes[inner].parent, renderings = 0, children = 0;
		Element element = nodes[outer].element;
		if (!outer || (element && element != EL_SPAN && element != EL_DIV))
			break;
		EACH_CHILD (child, dom, outer) {
			bool rendering = child != inner && is_rendering(dom, child);
			if (++children > 8 ||
			    (child != inner && !rendering && !dom->nodes.at[child].blank))
				return math;
			renderings += rendering;
		}
		if (renderings)
			return outer;
		inner = outer;
	}
	return math;
}

static bool is_tex_script(const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	return node->element == EL_SCRIPT &&
	       str_case_starts(dom_attribute(dom, node, S("type")), S("math/tex"));
}

/* Then the script has the TeX as it was written, and the MathML is only a rendering. */
static bool precedes_script(const Dom *dom, uint32_t wrapper)
{
	uint32_t next = dom->nodes.at[wrapper].end;
	next += next < dom->nodes.n && dom->nodes.at[next].blank;
	return next < dom->nodes.n && is_tex_script(dom, next) &&
	       str_contains(class_of(dom, wrapper), S("MathJax"));
}

static void recognise_mathml(Dom *dom, uint32_t math, Buf *tex)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t wrapper = wrapper_of(dom, math);
	if (nodes[wrapper].hidden || nodes[math].removed || precedes_script(dom, wrapper))
		return;
	bool display = str_eq(dom_attribute(dom, &nodes[math], S("display")), S("block")) ||
		       str_contains(class_of(dom, nodes[wrapper].parent), S("katex-display"));
	mathml_add_tex(tex, dom, math);
	become_formula(dom, wrapper, buf_str(tex), display);
}

/* MathJax 2 keeps the TeX in a script, and puts its preview and its rendering before that. */
static void hide_renderings_before(Dom *dom, uint32_t script)
{
	const DomNode *nodes = dom->nodes.at;
	for (uint32_t i = script - 1, count = 0; i > nodes[script].parent && count < 4;
	     i--, count++) {
		while (nodes[i].parent != nodes[script].parent)
			i = nodes[i].parent;
		if (str_starts(class_of(dom, i), S("MathJax")) ||
		    str_starts(class_of(dom, i), S("mjx-")))
			dom_hide(dom, i);
		else if (!dom->nodes.at[i].blank)
			return;
	}
}

static void recognise_script(Dom *dom, uint32_t script, Buf *tex)
{
	DomNode *node = &dom->nodes.at[script];
	Str type = dom_attribute(dom, node, S("type"));
	if (!is_tex_script(dom, script) || node->end == script + 1 || node->removed ||
	    dom->nodes.at[node->parent].hidden)
		return;
	hide_renderings_before(dom, script);
	if (node[1].is_text)
		dom_add_text(tex, dom, node + 1);
	become_formula(dom, script, buf_str(tex), str_contains(type, S("display")));
}

static void recognise_picture(Dom *dom, uint32_t image, Buf *tex)
{
	const DomNode *nodes = dom->nodes.at;
	uint32_t outer = nodes[image].parent;
	outer = nodes[outer].element == EL_P ? nodes[outer].parent : outer;
	Str own = class_of(dom, image), source = dom_attribute(dom, &nodes[image], S("alt"));
	bool display = nodes[outer].element == EL_DIV && str_eq(class_of(dom, outer), S("math"));
	if (!source.n || !(display || str_listed(own, ' ', S("math")) ||
			   str_listed(own, ' ', S("latex")) || str_starts(own, S("formula"))))
		return;
	html_decode(tex, source, IN_ATTRIBUTE);
	become_formula(dom, image, buf_str(tex), display);
}

/* Joins "$$", <br>, "x", <br>, "$$" into one text. */
static void join_lines(Dom *dom, uint32_t first, Buf *joined)
{
	DomNode *nodes = dom->nodes.at;
	Str text = str_trim(dom_text(dom, &nodes[first])), closer = closer_for(text);
	if (!closer.n || str_contains(str_from(text, 2), closer))
		return;
	uint32_t end = MIN(nodes[nodes[first].parent].end, first + 2 * MOST_LINES);
	for (uint32_t i = first; i < end && joined->n < LONGEST_TEX; i++) {
		if (nodes[i].hidden || (!nodes[i].is_text && nodes[i].element != EL_BR))
			return;
		Str line = nodes[i].is_text ? dom_text(dom, &nodes[i]) : S("\n");
		if (line.n > LONGEST_TEX)
			return;
		buf_add(joined, line);
		if (i == first || !str_contains(line, closer))
			continue;
		Formula formula;
		if (!formula_find(buf_str(joined), &formula))
			return;
		for (; i > first; i--)
			nodes[i].hides = nodes[i].hidden = true;
		dom_set_text(dom, &nodes[first], buf_str(joined));
		return;
	}
}

void formula_recognise(Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	Buf tex = {0};
	if (node->element == EL_SCRIPT)
		recognise_script(dom, index, &tex);
	else if (!node->is_text && (node->foreign || dom->xml || !node->element) &&
		 mathml_is(node, S("math")))
		recognise_mathml(dom, index, &tex);
	else if (node->element == EL_IMG && !node->hidden)
		recognise_picture(dom, index, &tex);
	else if (node->is_text && !node->hidden && !node->blank && node->end < dom->nodes.n &&
		 dom->nodes.at[node->end].element == EL_BR)
		join_lines(dom, index, &tex);
	if (tex.p)
		buf_free(&tex);
}
