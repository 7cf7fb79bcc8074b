#include "record/post.h"

#include "base/error.h"
#include "http/headers.h"
#include "record/keys.h"
#include "record/meta.h"

static bool take(Post *post, Str method, const PostText *text)
{
	bool get = str_case_eq(method, S("GET"));
	*post = (Post){0};
	if (!get && !str_case_eq(method, S("POST")))
		return fail("a method that is neither GET nor POST");
	if (get && text->data.n)
		return fail("data, which a GET cannot send");
	if (!header_is_value(buf_str(&text->type)))
		return fail("a content-type that is not one line of text");
	*post = (Post){!get, buf_str(&text->data), str_trim(buf_str(&text->type))};
	return true;
}

bool post_make(Post *post, Str method, Str data, Str type, PostText *text)
{
	buf_set(&text->data, data);
	buf_set(&text->type, type);
	return take(post, method.n ? method : data.n ? S("POST") : S("GET"), text);
}

bool post_from_meta(Post *post, Str meta, PostText *text)
{
	*post = (Post){0};
	if (!meta_has(meta, "method") && !meta_has(meta, "data"))
		return true;
	if (meta_text(meta, "data", &text->data).n > DATA_LIMIT)
		return fail("data of over 64 KiB");
	meta_text(meta, "content-type", &text->type);
	Buf method = {0};
	bool ok = take(post, meta_text(meta, "method", &method).n ? buf_str(&method) : S("POST"),
		       text);
	buf_free(&method);
	return ok;
}

void post_to_meta(Buf *meta, Post post)
{
	if (!post.is)
		return;
	meta_add(meta, "method", S("POST"));
	meta_add(meta, "data", post.data);
	if (post.type.n)
		meta_add(meta, "content-type", post.type);
}

void post_text_free(PostText *text)
{
	buf_free(&text->data);
	buf_free(&text->type);
}
