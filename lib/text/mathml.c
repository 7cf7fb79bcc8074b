/* MathML Core, section 3. */
#include "text/mathml.h"

/* A digit stands for that child in braces, and after a # for that child bare. */
static const struct {
	const char *name, *template;
} layouts[] = {
	{"mfrac", "\\frac12"},    {"mroot", "\\sqrt[#2]1"}, {"msup", "#1^2"},
	{"msub", "#1_2"},         {"msubsup", "#1_2^3"},    {"munder", "#1_2"},
	{"mover", "\\overset21"}, {"munderover", "#1_2^3"}, {"semantics", "#1"},
	{"maction", "#1"},        {"mphantom", ""},         {"mspace", "\\ "},
};

/* These have any number of children. */
static const struct {
	const char *name, *before, *between, *after;
} groups[] = {
	{"msqrt", "\\sqrt{", "", "}"}, {"mtable", "\\begin{matrix}", " \\\\ ", "\\end{matrix}"},
	{"mtr", "", " & ", ""},        {"mfenced", "(", ",", ")"},
	{"mtext", "\\text{", "", "}"},
};

static void add_node(Buf *out, const Dom *dom, uint32_t index);

static bool is_named(const DomNode *node, const char *name)
{
	return str_case_eq(local_name(node->name), str_of(name));
}

static void add_characters(Buf *out, Str text)
{
	if (out->n && text.n > 1 && ascii_letter(out->p[out->n - 1]) && ascii_letter(text.p[0]))
		buf_addc(out, ' ');
	while (text.n) {
		/* U+2061 to U+2064 are invisible operators, such as the one for "times". */
		bool invisible = str_starts(text, S("\xE2\x81")) && text.n > 2 &&
				 (unsigned char)(text.p[2] - '\xA1') < 4;
		if (strchr("{}%&#$_", text.p[0]))
			buf_addc(out, '\\');
		/* TeX sets these two signs for the ones that are typed. */
		bool typeset = str_starts(text, S("−")) || str_starts(text, S("∗"));
		if (typeset)
			buf_addc(out, str_starts(text, S("−")) ? '-' : '*');
		else if (!invisible)
			buf_addc(out, text.p[0]);
		else if (text.p[2] == '\xA1')
			buf_addc(out, ' ');
		text = str_from(text, invisible || typeset ? 3 : 1);
	}
}

static void add_argument(Buf *out, const Dom *dom, uint32_t child, bool braced)
{
	bool script = out->n && strchr("^_", out->p[out->n - 1]);
	size_t start = out->n;
	buf_add(out, braced ? S("{") : S(""));
	if (child)
		add_node(out, dom, child);
	if (braced && script && out->n == start + 2) /* x^2 rather than x^{2} */
		out->p[start] = out->p[--out->n];
	else if (braced)
		buf_addc(out, '}');
}

static void add_layout(Buf *out, const Dom *dom, uint32_t index, const char *template)
{
	uint32_t children[3] = {0}, count = 0;
	EACH_CHILD (child, dom, index)
		if (!dom->nodes.at[child].is_text && count < COUNT(children))
			children[count++] = child;
	for (const char *c = template; *c; c++) {
		if (ascii_digit(*c))
			add_argument(out, dom, children[*c - '1'], c[-1] != '#');
		else if (*c != '#')
			buf_addc(out, *c);
	}
}

static void add_children(Buf *out, const Dom *dom, uint32_t index, const char *between)
{
	bool begun = false;
	EACH_CHILD (child, dom, index) {
		if (!dom->nodes.at[child].is_text) {
			buf_add(out, str_of(begun ? between : ""));
			begun = true;
		}
		add_node(out, dom, child);
	}
}

static void add_node(Buf *out, const Dom *dom, uint32_t index)
{
	const DomNode *node = &dom->nodes.at[index];
	if (node->is_text) {
		bool prose = is_named(&dom->nodes.at[node->parent], "mtext");
		add_characters(out, prose ? dom_text(dom, node) : str_trim(dom_text(dom, node)));
		return;
	}
	if (node->hides || str_case_starts(local_name(node->name), S("annotation")))
		return;
	for (size_t i = 0; i < COUNT(layouts); i++) {
		if (is_named(node, layouts[i].name) && node->end != index + 2) {
			add_layout(out, dom, index, layouts[i].template);
			return;
		}
	}
	for (size_t i = 0; i < COUNT(groups); i++) {
		if (is_named(node, groups[i].name)) {
			buf_add(out, str_of(groups[i].before));
			add_children(out, dom, index, groups[i].between);
			buf_add(out, str_of(groups[i].after));
			return;
		}
	}
	add_children(out, dom, index, "");
}

void mathml_add_tex(Buf *out, const Dom *dom, uint32_t math)
{
	const DomNode *nodes = dom->nodes.at;
	for (uint32_t i = math + 1; i + 1 < nodes[math].end; i++) {
		Str encoding = dom_attribute(dom, &nodes[i], S("encoding"));
		if (is_named(&nodes[i], "annotation") && nodes[i + 1].is_text &&
		    (str_ends(encoding, S("tex")) || str_ends(encoding, S("TeX")))) {
			buf_add(out, dom_text(dom, &nodes[i + 1]));
			return;
		}
	}
	html_decode(out, dom_attribute(dom, &nodes[math], S("alttext")), IN_ATTRIBUTE);
	if (!out->n)
		add_node(out, dom, math);
}
