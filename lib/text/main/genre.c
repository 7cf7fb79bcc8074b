#include "text/main/genre.h"

#include "text/names.h"

/* Returns whether it is one of those that pages have in order to be shared. */
static bool read_meta(Genre *genre, const Dom *dom, const DomNode *meta)
{
	Str name = dom_attribute(dom, meta, S("property"));
	Str content = str_trim(dom_attribute(dom, meta, S("content")));
	name = name.n ? name : dom_attribute(dom, meta, S("name"));
	Str type = str_eq(name, S("og:type")) ? content : name;
	genre->metas++;
	genre->is_article |= str_case_eq(type, S("article")) || str_starts(type, S("article:pub"));
	genre->is_dated |= str_starts(name, S("article:published"));
	genre->is_product |= str_starts(type, S("product"));
	if (str_eq(name, S("og:title")))
		genre->title = content;
	if (str_eq(name, S("og:description")) ||
	    (str_eq(name, S("description")) && !genre->description.n))
		genre->description = content;
	return str_starts(name, S("og:")) || str_starts(name, S("twitter:"));
}

/* The types of schema.org, in JSON-LD or in an itemtype. */
static void read_types(Genre *genre, Str text)
{
	if (!text.n)
		return;
	if (!genre->is_dated &&
	    (str_contains(text, S("NewsArticle")) || str_contains(text, S("BlogPosting"))))
		genre->is_article = genre->is_dated = true;
	genre->is_forum |=
		str_contains(text, S("DiscussionForumPosting")) || str_contains(text, S("QAPage"));
}

static bool is_address_of_docs(Str url)
{
	return str_contains(url, S("/docs/")) || str_contains(url, S("//docs.")) ||
	       str_contains(url, S("/documentation/")) || str_contains(url, S("/manual/"));
}

static bool contains_any(Str url, Str parts)
{
	while (parts.n)
		if (str_contains(url, str_cut(&parts, ' ')))
			return true;
	return false;
}

/* A forum links to its other threads or, if its own address tells, to the people in this one. */
static bool links_like_forum(const Dom *dom, Str own_url)
{
	enum { ENOUGH = 5 };
	Str people =
		contains_any(
			own_url,
			S("forum thread /topic /questions/ /comments/ /discussion //community"))
			? S("member /user /u/ /profile")
			: S("");
	size_t count = 0;
	for (const DomNode *node = dom->nodes.at;
	     node < dom->nodes.at + dom->nodes.n && count < ENOUGH; node++) {
		Str href = node->element == EL_A ? dom_attribute(dom, node, S("href")) : S("");
		count += href.n &&
			 (contains_any(href, S("viewtopic viewforum showthread /threads/")) ||
			  contains_any(href, people));
	}
	return count == ENOUGH;
}

/* Whether one of these words is in a class at so many places. Some text parts two places. */
static bool has_classes(const Dom *dom, size_t places, Str words)
{
	bool parted = true;
	for (uint32_t i = 1; i < dom->nodes.n && places; i++) {
		const DomNode *node = &dom->nodes.at[i];
		if (node->hidden || node->blank)
			continue;
		if (node->is_text) {
			parted = true;
		} else if (parted && node->size && name_has_word(class_of(dom, i), words)) {
			parted = false;
			places--;
		}
	}
	return !places;
}

Genre genre_of(const Dom *dom)
{
	enum {
		FEW_METAS = 10,
		FEW_SCRIPTS = 25,
		LITTLE_SCRIPT = 5000,
		MANY = 6,
		JSON_START = 4096
	};
	Genre genre = {0};
	Str own_url = S("");
	size_t for_sharing = 0, scripts = 0, code_blocks = 0, code_spans = 0;
	for (const DomNode *node = dom->nodes.at; node < dom->nodes.at + dom->nodes.n; node++) {
		Element element = node->element;
		scripts += element == EL_SCRIPT;
		code_blocks += element == EL_PRE && !node->hidden;
		code_spans += element_is_code(element) && !node->hidden;
		if (element == EL_LINK &&
		    str_eq(dom_attribute(dom, node, S("rel")), S("canonical")))
			own_url = dom_attribute(dom, node, S("href"));
		if (element == EL_META)
			for_sharing += read_meta(&genre, dom, node);
		if (node->size && (element == EL_DIV || element == EL_ARTICLE ||
				   element == EL_HTML || element == EL_BODY))
			read_types(&genre, dom_attribute(dom, node, S("itemtype")));
		if (element != EL_SCRIPT || dom->nodes.at + node->end == node + 1)
			continue;
		genre.script_size += (float)node[1].name.n;
		if (str_ends(dom_attribute(dom, node, S("type")), S("ld+json")))
			read_types(&genre, str_upto(node[1].name, JSON_START));
	}
	bool in_docs = is_address_of_docs(own_url);
	genre.is_forum = genre.is_forum || (!in_docs && links_like_forum(dom, own_url));
	bool technical = code_blocks > genre.is_article || code_spans >= 3;
	bool bare = !genre.is_dated && genre.metas - (float)for_sharing < FEW_METAS &&
		    scripts < FEW_SCRIPTS &&
		    genre.script_size < LITTLE_SCRIPT * (genre.is_article ? 3.0F : 1);
	/* Manuals are made to be shared too, and many call each page an article. */
	if (bare && for_sharing)
		bare = !has_classes(
			dom, 1,
			S("author byline share sharing avatar post blog cta cart price hero"));
	genre.kind = in_docs || technical || bare ? MANUAL : genre.is_article ? STORY : OTHER_PAGE;
	/* Forums and shops may pass for manuals, but they show people and prices. */
	if (genre.is_product || genre.is_forum ||
	    (genre.kind == MANUAL && !in_docs && !genre.is_dated &&
	     has_classes(dom, MANY, S("avatar price"))))
		genre.kind = OTHER_PAGE;
	return genre;
}
