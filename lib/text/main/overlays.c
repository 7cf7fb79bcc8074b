#include "text/main/overlays.h"

#include "text/names.h"

/* The makers of these notices put their own names in its id. */
static bool names_consent(Str name)
{
	name = str_upto(name, LONGEST_CLASS);
	return name_has_word(
		name,
		S("cookie cookies cookiebot cookieconsent cookienotice cookiebanner consent gdpr cmp cmplz cky didomi iubenda onetrust osano truste usercentrics"));
}

static bool is_dialog(const Dom *dom, const DomNode *node)
{
	return node->element == EL_DIALOG || dom_attribute(dom, node, S("popover")).p ||
	       str_ends(dom_attribute(dom, node, S("role")), S("dialog"));
}

static bool is_content(const Dom *dom, const DomNode *node)
{
	return node->element == EL_ARTICLE || is_main_element(dom, node);
}

/* The text within an element, and how often it speaks of cookies. SIZE_MAX if it holds the page. */
static size_t measure(const Dom *dom, const DomNode *root, size_t *mentions)
{
	size_t size = 0;
	for (const DomNode *node = root; node < dom->nodes.at + root->end; node++) {
		if (node->hidden || node->blank)
			continue;
		if (is_content(dom, node) || (node->element == EL_H1 && !is_dialog(dom, root)))
			return SIZE_MAX;
		Str text = node->is_text ? dom_text(dom, node) : S("");
		size += text.n;
		*mentions += str_contains(text, S("ookie")) || str_contains(text, S("onsent")) ||
			     str_contains(text, S("rivacy"));
	}
	return size;
}

void overlays_hide(Dom *dom)
{
	enum { TEXT_FOR_A_MENTION = 1500, MOST_TRIED = 32 };
	const DomNode *nodes = dom->nodes.at;
	size_t left = 0, tried = 0;
	for (uint32_t i = 1; i < dom->nodes.n; i++)
		left += nodes[i].is_text && !nodes[i].hidden && !nodes[i].blank ? nodes[i].size : 0;
	for (uint32_t i = 1; i < dom->nodes.n && tried < MOST_TRIED; i++) {
		const DomNode *node = &nodes[i];
		Element element = node->element;
		if (node->hidden || is_content(dom, node)) {
			i = node->end - 1;
			continue;
		}
		if (node->is_text ||
		    (element && element != EL_DIV && element != EL_SECTION && element != EL_ASIDE &&
		     element != EL_DIALOG && element != EL_FORM))
			continue;
		bool dialog = is_dialog(dom, node);
		if (!dialog &&
		    (!(names_consent(class_of(dom, i)) ||
		       names_consent(dom_attribute(dom, node, S("id")))) ||
		     name_has_word(class_of(dom, i), S("section sect chapter page recipe"))))
			continue;
		size_t mentions = 0, size = measure(dom, node, &mentions);
		tried++;
		if (size < left && (dialog || size < mentions * TEXT_FOR_A_MENTION)) {
			left -= size;
			dom_hide(dom, i);
		}
	}
}
