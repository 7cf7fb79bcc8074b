#include "html/looks.h"

/* Only the start of a class or a style is read, since each descendant may ask again. */
enum { LONGEST_READ = 2048, LONGEST_NAMES = 200 };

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

/* Whether a name such as "price--old" or "productOldPrice" ends in these letters. */
static bool ends_in_letters(Str name, Str letters)
{
	for (; name.n && letters.n; name.n--) {
		char last = name.p[name.n - 1];
		if (ascii_letter(last) && ascii_lower(last) != letters.p[--letters.n])
			return false;
	}
	/* They must start a word, as they do not in "gold-price". */
	return !letters.n && (!name.n || !ascii_letter(name.p[name.n - 1]) ||
			      name.p[name.n] != ascii_lower(name.p[name.n]));
}

static bool names_former(Str names)
{
	for (Str name; (name = dom_next_word(&names)).n;) {
		/* These say what a box holds, as "has-old-price" does. */
		if (str_contains(name, S("has")) || str_contains(name, S("with")) ||
		    str_contains(name, S("no-")))
			continue;
		Str endings = S("oldprice priceold wasprice pricewas compareprice pricecompare "
				"compareatprice pricecompareat pricebefore previousprice "
				"strikeprice pricestrike pricenonsale rrp msrp uvp barre");
		while (endings.n)
			if (ends_in_letters(name, str_cut(&endings, ' ')))
				return true;
	}
	return false;
}

bool looks_former(const Dom *dom, const DomNode *node)
{
	return looks_struck(dom, node) || has_class_among(dom, node, S("old was")) ||
	       names_former(str_upto(dom_attribute(dom, node, S("class")), LONGEST_NAMES)) ||
	       names_former(str_upto(dom_attribute(dom, node, S("id")), LONGEST_NAMES));
}
