#include "render/cache.h"

#include "render/header_lines.h"

enum { CACHE_LIMIT = 64 << 20 };

typedef struct {
	Answer answer;
	Buf headers, body;
} CachedAnswer;

const Answer *cache_get(const Cache *cache, Str key)
{
	const CachedAnswer *cached = map_get(&cache->answers, key);
	return cached ? &cached->answer : NULL;
}

void cache_put(Cache *cache, Str key, const Answer *answer)
{
	size_t size = sizeof(CachedAnswer) + key.n + answer->headers.n + answer->body.n;
	if (cache->size + size > CACHE_LIMIT)
		cache_clear(cache);
	cache->size += size;
	CachedAnswer *cached = mem_new(sizeof *cached);
	header_lines_copy(&cached->headers, answer->headers, S("set-cookie"), '\n');
	cached->answer = *answer;
	cached->answer.headers = buf_str(&cached->headers);
	cached->answer.body = buf_set(&cached->body, answer->body);
	map_put(&cache->answers, key, cached);
}

static void release(void *value)
{
	CachedAnswer *cached = value;
	buf_free(&cached->headers);
	buf_free(&cached->body);
	free(cached);
}

void cache_clear(Cache *cache)
{
	map_free(&cache->answers, release);
	cache->size = 0;
}
