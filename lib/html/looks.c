#include "html/looks.h"

/* Only the start of a class or a style is read, since each descendant may ask again. */
enum { LONGEST_READ = 2048 };

/* The last value that the style attribute gives a property, without any !important. */
static Str style_of(const Dom *dom, const DomNode *node, Str property)
{
	Str found = S("");
	for (Str style = str_upto(dom_attribute(dom, node, S("style")), LONGEST_READ); style.n;) {
		Str value = str_cut(&style, ';');
		if (str_case_eq(str_trim(str_cut(&value, ':')), property))
			found = str_trim(str_cut(&value, '!'));
	}
	return found;
}

bool has_class_among(const Dom *dom, const DomNode *node, Str classes)
{
	Str own = str_upto(dom_attribute(dom, node, S("class")), LONGEST_READ);
	for (Str word; (word = dom_next_word(&own)).n;)
		if (str_contains(classes, word) && str_listed(classes, ' ', word))
			return true;
	return false;
}

bool looks_hidden(const Dom *dom, const DomNode *node)
{
	/* A page that hides its body shows it again by script. */
	if (!node->size || node->element == EL_HTML || node->element == EL_BODY)
		return false;
	/* What is hidden "until-found" is shown to whoever searches the page. */
	Str hidden = dom_attribute(dom, node, S("hidden"));
	return ((hidden.p && !str_case_eq(hidden, S("until-found"))) ||
		str_case_eq(style_of(dom, node, S("display")), S("none"))) &&
	       !str_case_eq(dom_attribute(dom, node, S("role")), S("tabpanel"));
}

bool looks_struck(const Dom *dom, const DomNode *node)
{
	return element_is_struck(node->element) ||
	       str_contains(style_of(dom, node, S("text-decoration")), S("line-through")) ||
	       str_contains(style_of(dom, node, S("text-decoration-line")), S("line-through")) ||
	       has_class_among(dom, node,
			       S("line-through text-decoration-line-through strike strikethrough"));
}
