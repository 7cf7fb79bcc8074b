#include "fetch/body/content.h"

#include "base/error.h"

#include <inttypes.h>

enum { HEAVY_DECODERS = 2, WORTH_WAITING_FOR = 256 << 10, SITEMAP_START = 4096 };

static bool our_fault(Content *content)
{
	return cause_set_ours(content->cause, failure());
}

static bool too_large(Content *content)
{
	if (content->partial) {
		partial_discard(content->partial);
		failure_set("the body is over %" PRId64 " bytes; see --max-file-size",
			    content->pool->max_file_size);
	} else {
		failure_set("the body is over %zu bytes; see --max-size and --large-files",
			    content->limit);
	}
	return cause_set(content->cause, "too-large", failure());
}

static bool add_to_file(Content *content, Str bytes)
{
	/* After a write that failed, any more would leave a gap. */
	if (content->cause->error)
		return false;
	content->pool->unwritten = true;
	if (content->partial->size + (int64_t)bytes.n > content->pool->max_file_size)
		return too_large(content);
	return partial_add(content->partial, bytes) || our_fault(content);
}

static bool move_to_file(Content *content)
{
	int64_t length = content->decoder ? -1 : content->length;
	if (!content->partial || length > content->pool->max_file_size)
		return too_large(content);
	/* A range counts the bytes that were sent, so a decoded body cannot be resumed. */
	Str so_far, headers = content->decoder ? S("") : content->resume_headers;
	if (!partial_begin(content->partial, headers, length) ||
	    !spill_buffer_read(&content->plain, &so_far))
		return our_fault(content);
	content->in_file = true;
	bool ok = add_to_file(content, so_far);
	spill_buffer_clear(&content->plain);
	return ok;
}

static void look_for_sitemap(Content *content, Str bytes)
{
	Str start = str_upto(bytes, SITEMAP_START);
	if (str_contains(start, S("<urlset")) || str_contains(start, S("<sitemapindex")))
		content->limit = MAX(content->limit, SITEMAP_SIZE);
	content->may_be_sitemap = content->plain.size + bytes.n < SITEMAP_START;
}

static bool take_plain(void *owner, Str bytes)
{
	Content *content = owner;
	SpillBuffer *plain = &content->plain;
	if (content->may_be_sitemap)
		look_for_sitemap(content, bytes);
	if (content->cut_at_limit) {
		bytes = str_upto(bytes, content->limit - plain->size);
		content->enough = plain->size + bytes.n == content->limit;
	}
	if (!content->in_file && plain->size + bytes.n > content->limit && !move_to_file(content))
		return false;
	if (content->in_file)
		return add_to_file(content, bytes);
	return spill_buffer_add(plain, bytes) ? !content->enough : our_fault(content);
}

bool content_begin(Content *content)
{
	if (content->in_file)
		return content->partial->length <= content->pool->max_file_size ||
		       too_large(content);
	size_t limit = content->may_be_sitemap ? MAX(content->limit, SITEMAP_SIZE) : content->limit;
	return content->decoder || content->cut_at_limit || content->length <= (int64_t)limit ||
	       move_to_file(content);
}

static void drop_decoder(Content *content)
{
	decoder_free(content->decoder);
	content->decoder = NULL;
	content->pool->heavy_decoders -= content->counted;
	content->counted = false;
}

static bool decode(Content *content, Str bytes)
{
	Decoded result = decoder_feed(content->decoder, bytes, take_plain, content);
	content->damaged = result == DECODE_DAMAGED;
	content->enough |= result == DECODE_ENDED;
	if (result != DECODE_MORE)
		drop_decoder(content);
	return result == DECODE_MORE;
}

static bool gunzip_at_once(Content *content, Str coded)
{
	size_t size = decoder_gzip_size(content->decoder, coded);
	char *bytes =
		size && size <= content->limit ? spill_buffer_claim(&content->plain, size) : NULL;
	if (!bytes)
		return false;
	content->whole = content->ended = decoder_gunzip(coded, bytes, size);
	if (!content->whole)
		spill_buffer_clear(&content->plain);
	return content->whole;
}

/* Decodes what has waited. `complete` says that no more will come. */
static bool start_decoding(Content *content, bool complete)
{
	content->decoding = true;
	content->counted = decoder_is_heavy(content->decoder);
	content->pool->heavy_decoders += content->counted;
	Str coded;
	if (!spill_buffer_read(&content->coded, &coded))
		return our_fault(content);
	if (content->is_gzip_file && !decoder_gives_gzip(coded))
		drop_decoder(content);
	bool more = !(complete && content->decoder && gunzip_at_once(content, coded)) &&
		    decode(content, coded);
	spill_buffer_clear(&content->coded);
	return more;
}

static bool should_wait(const Content *content, size_t size)
{
	if (size > MAX(content->limit, WORTH_WAITING_FOR))
		return false;
	if (decoder_is_heavy(content->decoder))
		return content->pool->heavy_decoders >= HEAVY_DECODERS;
	/* Without a length it may be endless, and decoding is what finds that out. */
	return size <= WORTH_WAITING_FOR || content->length >= 0;
}

bool content_add(Content *content, Str bytes)
{
	if (content->coding && !content->in_file && !spill_buffer_add(&content->wire, bytes))
		return our_fault(content);
	if (content->decoder && !content->decoding) {
		if (!spill_buffer_add(&content->coded, bytes))
			return our_fault(content);
		if (should_wait(content, content->coded.size))
			return true;
		return start_decoding(content, false);
	}
	return decode(content, bytes);
}

void content_flush(Content *content)
{
	if (content->in_file && content->partial->unwritten.n && !partial_flush(content->partial))
		our_fault(content);
}

void content_end(Content *content)
{
	bool waiting = content->decoder && !content->decoding;
	if (!content->cause->error && (!waiting || start_decoding(content, true))) {
		content->whole = decoder_is_whole(content->decoder);
		content->ended = decoder_has_ended(content->decoder);
	}
	content_flush(content);
}

void content_init(Content *content, BodyPool *pool, Cause *cause)
{
	*content = (Content){.pool = pool,
			     .cause = cause,
			     .coded.held = &pool->held,
			     .plain.held = &pool->held,
			     .wire.held = &pool->held};
}

void content_clear(Content *content)
{
	drop_decoder(content);
	spill_buffer_clear(&content->coded);
	spill_buffer_clear(&content->plain);
	spill_buffer_clear(&content->wire);
	*content = (Content){.pool = content->pool,
			     .cause = content->cause,
			     .coded = content->coded,
			     .plain = content->plain,
			     .wire = content->wire};
}

void content_free(Content *content)
{
	buf_free(&content->coded.memory);
	buf_free(&content->plain.memory);
	buf_free(&content->wire.memory);
}
