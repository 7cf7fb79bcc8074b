#include "render/capture.h"

#include "base/error.h"
#include "http/headers.h"
#include "http/status.h"
#include "record/keys.h"
#include "record/meta.h"

/* For the records that one page holds back. */
enum { CAPTURES_LIMIT = 256 << 20 };

struct Capture {
	uint64_t request, response; /* hashes; the second is 0 until there is one */
	bool redirects;
	Buf page, link; /* records; `page` is empty if there is none to print */
};

bool patterns_compile(Patterns *patterns, const Options *options, OptionId id)
{
	EACH_OPTION (use, options, id) {
		Pattern pattern;
		if (!pattern_compile(&pattern, use->value, 0))
			return fail("--%s: %s", option_table[id].name, failure());
		PUSH(*patterns, pattern);
	}
	return true;
}

bool patterns_match(Patterns *patterns, const Url *url)
{
	for (size_t i = 0; i < patterns->n; i++)
		if (pattern_find(&patterns->at[i], url_text(url), 0) != MATCH_NONE)
			return true;
	return false;
}

void patterns_free(Patterns *patterns)
{
	for (size_t i = 0; i < patterns->n; i++)
		pattern_free(&patterns->at[i]);
	free(patterns->at);
}

static Str key_of(const Capture *capture)
{
	return (Str){(const char *)&capture->request, sizeof capture->request};
}

/* A refusal or an outage is not printed, so that a crawl keeps what it had for that request. */
static bool is_lasting(const Answer *answer)
{
	return (status_ok(answer->status) && answer->status != 206) ||
	       status_redirects(answer->status) || answer->status == 404 || answer->status == 410;
}

static void begin(Buf *out, RecordKind kind, Str id, Str url, Str meta)
{
	record_begin(out, kind);
	record_add_escaped(out, id);
	record_add(out, url);
	record_add(out, S(""));
	record_add(out, S(""));
	record_add_escaped(out, meta);
}

static void write_page(Buf *out, Str id, Str url, Buf *meta, const Answer *answer)
{
	Buf scratch = {0};
	meta_add_int(meta, "captured", 1);
	meta_add_time(meta, "time", clock_now());
	begin(out, RECORD_PAGE, id, url, buf_str(meta));
	buf_printf(out, "\t%d", answer->status);
	record_add(out, headers_media_type(answer->headers, &scratch));
	record_add(out, headers_mask(answer->headers, true, &scratch));
	record_add(out, answer->body);
	record_end(out, RECORD_PAGE);
	buf_free(&scratch);
}

/* The page's capture of this request, which is new if the page has not made it before. */
static Capture *capture_for(Captures *captures, Str id, Str url, Str meta)
{
	Capture wanted = {.request = str_hash(url) ^ str_hash(meta)};
	Capture *capture = map_get(&captures->by_request, key_of(&wanted));
	if (capture)
		return capture;
	*(capture = mem_new(sizeof *capture)) = wanted;
	PUSH(captures->list, capture);
	map_put(&captures->by_request, key_of(capture), capture);
	begin(&capture->link, RECORD_LINK, id, url, meta);
	record_end(&capture->link, RECORD_LINK);
	return capture;
}

static void add(Capturer *capturer, Captures *captures, Str id, Str url, Post post,
		const Answer *answer, bool original)
{
	Buf meta = {0};
	meta_add(&meta, "rel", S("capture"));
	post_to_meta(&meta, post);
	Capture *capture = capture_for(captures, id, url, buf_str(&meta));
	/* An original often has a token of its own each time, and any one of them will do. */
	uint64_t response = !is_lasting(answer) ? 0 : original ? 1 : str_hash(answer->body) | 1;
	if (response && capture->response) {
		captures->lost |= response != capture->response;
	} else if (response && map_get(&capturer->printed, key_of(capture))) {
		capture->response = response;
	} else if (response && captures->size + answer->body.n > CAPTURES_LIMIT) {
		captures->lost = true;
	} else if (response) {
		capture->response = response;
		capture->redirects = status_redirects(answer->status);
		if (original)
			meta_add_int(&meta, "original", 1);
		write_page(&capture->page, id, url, &meta, answer);
		captures->size += capture->page.n;
	}
	buf_free(&meta);
}

void captures_add(Capturer *capturer, Captures *captures, Str id, const Url *url, Post post,
		  const Answer *answer)
{
	Buf masked_url = {0}, data = {0}, headers = {0};
	Answer masked = answer ? *answer : (Answer){0};
	storage_state_mask_headers(capturer->storage, &headers, masked.headers, url);
	masked.headers = buf_str(&headers);
	storage_state_mask_url(capturer->storage, &masked_url, url);
	storage_state_mask(capturer->storage, &data, post.data);
	post.data = buf_str(&data);
	if (data.n > DATA_LIMIT || masked_url.n > URL_LIMIT)
		captures->lost = true;
	else
		add(capturer, captures, id, buf_str(&masked_url), post, &masked, false);
	buf_free(&masked_url);
	buf_free(&data);
	buf_free(&headers);
}

void captures_add_original(Capturer *capturer, Captures *captures, Str id, const Url *url,
			   const Answer *answer)
{
	Buf text = {0};
	buf_printf(&text, "%.*s#!original", FMT(url_resource(url)));
	add(capturer, captures, id, buf_str(&text), (Post){0}, answer, true);
	buf_free(&text);
}

static void print_page(Capturer *capturer, Captures *captures, const Capture *capture, Buf *out)
{
	uint64_t *printed = map_get(&capturer->printed, key_of(capture));
	if (printed) {
		captures->lost |= *printed != capture->response;
		return;
	}
	*(printed = mem_new(sizeof *printed)) = capture->response;
	map_put(&capturer->printed, key_of(capture), printed);
	buf_add(out, buf_str(&capture->page));
}

void captures_print(Capturer *capturer, Captures *captures, Buf *out)
{
	Capture **list = captures->list.at;
	for (size_t i = 0; i < captures->list.n; i++)
		if (list[i]->response && !list[i]->redirects)
			print_page(capturer, captures, list[i], out);
	/* A redirect comes after its target, which a crawl would otherwise go and fetch. */
	for (size_t i = captures->list.n; i--;)
		if (list[i]->redirects)
			print_page(capturer, captures, list[i], out);
	for (size_t i = 0; i < captures->list.n; i++)
		buf_add(out, buf_str(&list[i]->link));
}

void captures_free(Captures *captures)
{
	for (size_t i = 0; i < captures->list.n; i++) {
		buf_free(&captures->list.at[i]->page);
		buf_free(&captures->list.at[i]->link);
		free(captures->list.at[i]);
	}
	free(captures->list.at);
	map_free(&captures->by_request, NULL);
	*captures = (Captures){0};
}

void capturer_free(Capturer *capturer)
{
	patterns_free(&capturer->patterns);
	map_free(&capturer->printed, free);
}
