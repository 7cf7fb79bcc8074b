/*
 * URLs are first grouped by their origin, their punctuation and the names in their query. Then each
 * group is split by one word after another, but rare words stay together under a wildcard.
 */
#include "ls/patterns.h"

#include "common/cli.h"
#include "record/record.h"

/* With more kinds of word than this in one place, only those far above the median are not rare. */
enum { FEW_KINDS = 12, FAR_ABOVE = 4, LEAST_MERGED = 3 };

#define SEPARATORS "/?:."
/* The values of these parameters are words of the shape. Any other is a wildcard. */
#define ACTIONS S("action do act mode task view route controller module")

typedef struct {
	char *url;
	Str rest;     /* what has not yet been grouped by */
	uint64_t key; /* of its group at this step; 0 under the wildcard */
	size_t order; /* in which it was found */
	bool in_query;
} Member;

typedef struct {
	size_t count;
	char *regex;
	const Member *example;
} Shape;

typedef ARRAY(Shape) Shapes;

/* It needs no backslash for what is usual in URLs, so no shell or reader of TSV can lose one. */
static void add_literal(Buf *out, Str text)
{
	for (size_t i = 0; i < text.n; i++)
		buf_printf(out,
			   strchr(".?*+$(){|[", text.p[i]) ? "[%c]"
			   : strchr("^\\", text.p[i])      ? "\\%c"
							   : "%c",
			   text.p[i]);
}

/* Takes the punctuation before the next word, with a parameter's name. */
static Str take_frame(Member *member)
{
	Str frame = str_upto(member->rest, 1);
	if ((member->in_query |= str_eq(frame, S("?")))) {
		frame.n += strcspn(frame.p + frame.n, "&=");
		frame.n += frame.p[frame.n] == '=';
	}
	member->rest = str_from(member->rest, frame.n);
	return frame;
}

/* Takes the word after that, and appends it as a regex in which any number may stand for its own.
 */
static void take_word(Member *member, Buf *regex)
{
	const char *at = member->rest.p,
		   *end = at + strcspn(at, member->in_query ? "&" : SEPARATORS);
	member->rest = str_from(member->rest, (size_t)(end - at));
	for (size_t length; at < end; at += length) {
		length = strspn(at, "0123456789");
		if (length)
			buf_add(regex, S("[0-9]+"));
		else
			add_literal(
				regex,
				(Str){at, length = *at == '%' && hex_byte((Str){at + 1,
										(size_t)(end - at -
											 1)}) >= 0
							   ? 3
							   : 1});
	}
}

static int by_key(const void *left, const void *right)
{
	const Member *a = left, *b = right;
	return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
				: (a->order > b->order) - (a->order < b->order);
}

static size_t group_size(const Member *first, const Member *end)
{
	const Member *member = first;
	while (member < end && member->key == first->key)
		member++;
	return (size_t)(member - first);
}

/* Gives the key 0 to the members whose words are rare. */
static void merge_rare(Member *first, Member *end)
{
	size_t kinds = 0, rare = 0, most = 1;
	for (const Member *group = first; group < end; group += group_size(group, end))
		kinds++;
	for (; rare * 2 < kinds; most *= 2) { /* to within twice the median size */
		rare = 0;
		for (const Member *group = first; group < end; group += group_size(group, end))
			rare += group_size(group, end) <= most;
		if (kinds <= FEW_KINDS)
			break;
	}
	if (rare < LEAST_MERGED)
		return;
	most = kinds > FEW_KINDS ? most / 2 * FAR_ABOVE : 1;
	for (size_t size; first < end; first += size) {
		size = group_size(first, end);
		for (size_t i = 0; size <= most && i < size; i++)
			first[i].key = 0;
	}
}

/* The members have the same punctuation, and `regex` matches what they have been grouped by. */
static void split(Shapes *shapes, Buf *regex, Member *first, Member *end)
{
	Member ahead = *first;
	Str frame = take_frame(&ahead);
	if (!frame.n) {
		buf_addc(regex, '$');
		PUSH(*shapes, (Shape){(size_t)(end - first), str_dup(buf_str(regex)), first});
		return;
	}
	add_literal(regex, frame);
	size_t start = regex->n;
	Str name = str_from(frame, 1);
	bool any_value = ahead.in_query && str_ends(frame, S("=")) &&
			 !str_listed(ACTIONS, ' ', str_cut(&name, '='));
	for (Member *member = first; member < end; member++) {
		take_frame(member);
		ahead = *member;
		take_word(&ahead, regex);
		member->key = any_value ? 0 : str_hash(str_from(buf_str(regex), start)) | 1;
		regex->n = start;
	}
	qsort(first, (size_t)(end - first), sizeof *first, by_key);
	merge_rare(first, end);
	qsort(first, (size_t)(end - first), sizeof *first, by_key);
	/* The wildcard must not match the words that have shapes of their own. */
	for (Member *group = first + group_size(first, end); !first->key && group < end;
	     group += group_size(group, end)) {
		buf_add(regex, S("(?!"));
		ahead = *group;
		take_word(&ahead, regex);
		add_literal(regex, str_upto(ahead.rest, 1));
		buf_add(regex, ahead.rest.n ? S(")") : S("$)"));
	}
	for (size_t size; first < end; first += size, regex->n = start) {
		size = group_size(first, end);
		size_t length = regex->n;
		for (size_t i = 0; i < size; i++) {
			regex->n = length;
			take_word(&first[i], regex);
		}
		if (!first->key) {
			regex->n = length;
			buf_add(regex, first->in_query ? S("[^&]*") : S("[^" SEPARATORS "]*"));
		}
		split(shapes, regex, first, first + size);
	}
}

static Member new_member(Str url, size_t order, Buf *scratch)
{
	Member member = {.url = str_dup(url), .order = order};
	Str path = str_of(member.url);
	for (int i = 0; i < 2; i++)
		str_cut(&path, '/');
	member.rest = str_from(path, str_find(path, '/'));
	uint64_t key = str_hash(str_upto(url, url.n - member.rest.n));
	for (Member ahead = member; ahead.rest.n; scratch->n = 0) {
		key = key * 31 + str_hash(take_frame(&ahead));
		take_word(&ahead, scratch);
	}
	member.key = key;
	return member;
}

static int by_count(const void *left, const void *right)
{
	const Shape *a = left, *b = right;
	return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
				    : strcmp(a->regex, b->regex);
}

int64_t patterns_print(Listing *listing)
{
	ARRAY(Member) members = {0};
	Shapes shapes = {0};
	Buf regex = {0};
	for (const Row *row; (row = listing_next(listing));)
		PUSH(members, new_member(row->url, members.n, &regex));
	listing_flush(listing);
	if (!members.n)
		return 0;
	qsort(members.at, members.n, sizeof *members.at, by_key);
	for (size_t i = 0, size; i < members.n; i += size) {
		Member *group = &members.at[i];
		size = group_size(group, members.at + members.n);
		buf_set(&regex, S("^"));
		add_literal(&regex, (Str){group->url, (size_t)(group->rest.p - group->url)});
		split(&shapes, &regex, group, group + size);
	}
	qsort(shapes.at, shapes.n, sizeof *shapes.at, by_count);
	for (const Shape *shape = shapes.at; shape < shapes.at + shapes.n; shape++) {
		buf_printf(&listing->out, "%zu\t%s", shape->count, shape->regex);
		record_add(&listing->out, str_of(shape->example->url));
		buf_addc(&listing->out, '\n');
		cli_spill(&listing->out);
		free(shape->regex);
	}
	for (size_t i = 0; i < members.n; i++)
		free(members.at[i].url);
	free(members.at);
	free(shapes.at);
	buf_free(&regex);
	return (int64_t)shapes.n;
}
