#include "text/main/genre.h"

#include "text/names.h"

/* Returns whether it is a property of Open Graph, which pages have in order to be shared. */
static bool read_meta(Genre *genre, const Dom *dom, const DomNode *meta)
{
	Str name = dom_attribute(dom, meta, S("property"));
	Str content = str_trim(dom_attribute(dom, meta, S("content")));
	name = name.n ? name : dom_attribute(dom, meta, S("name"));
	Str type = str_eq(name, S("og:type")) ? content : name;
	genre->metas++;
	genre->is_article |= str_case_eq(type, S("article")) || str_starts(type, S("article:pub"));
	genre->is_product |= str_starts(type, S("product"));
	if (str_eq(name, S("og:title")))
		genre->title = content;
	if (str_eq(name, S("og:description")) ||
	    (str_eq(name, S("description")) && !genre->description.n))
		genre->description = content;
	return str_starts(name, S("og:"));
}

/* The types of schema.org, in JSON-LD or in an itemtype. */
static void read_types(Genre *genre, Str text)
{
	if (!text.n)
		return;
	genre->is_article = genre->is_article || str_contains(text, S("NewsArticle")) ||
			    str_contains(text, S("BlogPosting"));
	genre->is_forum |=
		str_contains(text, S("DiscussionForumPosting")) || str_contains(text, S("QAPage"));
}

static bool is_address_of_docs(Str url)
{
	return str_contains(url, S("/docs/")) || str_contains(url, S("//docs.")) ||
	       str_contains(url, S("/documentation/")) || str_contains(url, S("/manual/"));
}

/* Forums and shops may be as bare as manuals, but they show people and prices. */
static bool has_people_or_prices(const Dom *dom)
{
	enum { MANY = 6 };
	size_t count = 0;
	for (uint32_t i = 1; i < dom->nodes.n && count < MANY; i++) {
		Str classes = dom->nodes.at[i].hidden ? S("") : class_of(dom, i);
		count += classes.n >= 5 &&
			 (str_contains(classes, S("avatar")) || str_contains(classes, S("price")));
	}
	return count == MANY;
}

Genre genre_of(const Dom *dom)
{
	enum { FEW_METAS = 10, FEW_SCRIPTS = 25, LITTLE_SCRIPT = 5000, JSON_START = 4096 };
	Genre genre = {0};
	bool for_sharing = false, in_docs = false;
	size_t scripts = 0, code_blocks = 0, code_spans = 0;
	for (const DomNode *node = dom->nodes.at; node < dom->nodes.at + dom->nodes.n; node++) {
		Element element = node->element;
		scripts += element == EL_SCRIPT;
		code_blocks += element == EL_PRE && !node->hidden;
		code_spans += element_is_code(element) && !node->hidden;
		if (element == EL_LINK &&
		    str_eq(dom_attribute(dom, node, S("rel")), S("canonical")))
			in_docs = is_address_of_docs(dom_attribute(dom, node, S("href")));
		if (element == EL_META)
			for_sharing |= read_meta(&genre, dom, node);
		if (node->size && (element == EL_DIV || element == EL_ARTICLE ||
				   element == EL_HTML || element == EL_BODY))
			read_types(&genre, dom_attribute(dom, node, S("itemtype")));
		if (element != EL_SCRIPT || dom->nodes.at + node->end == node + 1)
			continue;
		genre.script_size += (float)node[1].name.n;
		if (str_ends(dom_attribute(dom, node, S("type")), S("ld+json")))
			read_types(&genre, str_upto(node[1].name, JSON_START));
	}
	bool technical = code_blocks > genre.is_article || code_spans >= 3;
	bool bare = !for_sharing && !genre.is_article && genre.metas < FEW_METAS &&
		    scripts < FEW_SCRIPTS && genre.script_size < LITTLE_SCRIPT;
	if (genre.is_product || genre.is_forum)
		genre.kind = OTHER_PAGE;
	else if (in_docs ||
		 ((technical || bare) && (genre.is_article || !has_people_or_prices(dom))))
		genre.kind = MANUAL;
	else
		genre.kind = genre.is_article ? STORY : OTHER_PAGE;
	return genre;
}
