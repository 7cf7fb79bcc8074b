#include "render/storage_state.h"

#include "base/error.h"
#include "base/json.h"
#include "render/cookie_lines.h"
#include "render/header_lines.h"
#include "render/option_file.h"

enum { SHORTEST_SECRET = 8, LONG_WORD = 16 };

static bool is_string(yajl_val object, const char *name)
{
	return YAJL_IS_STRING(message_part(object, name));
}

static size_t count_of(yajl_val list)
{
	return YAJL_IS_ARRAY(list) ? list->u.array.len : 0;
}

/* The length of the run of characters that tokens are made of, at the start of `text`. */
static size_t token_length(Str text)
{
	size_t n = 0;
	while (n < text.n && (ascii_letter(text.p[n]) || ascii_digit(text.p[n]) ||
			      text.p[n] == '-' || text.p[n] == '_'))
		n++;
	return n;
}

/* A value may be JSON that holds a token among plain words. Those have no digit, and are short. */
static void add_secrets(StorageState *state, Str value)
{
	bool whole = token_length(value) == value.n;
	while (value.n) {
		Str token = str_upto(value, token_length(value));
		bool has_digit = false;
		for (size_t i = 0; i < token.n; i++)
			has_digit |= ascii_digit(token.p[i]);
		if (token.n >= SHORTEST_SECRET && (whole || has_digit || token.n >= LONG_WORD))
			map_put(&state->secrets, token, state);
		value = str_from(value, MAX(token.n, 1));
	}
}

static bool read_cookies(StorageState *state, yajl_val list)
{
	static const char *const needed[] = {"name", "value", "domain", "path"};
	size_t expired = 0;
	for (size_t i = 0; i < count_of(list); i++) {
		yajl_val cookie = list->u.array.values[i];
		for (size_t j = 0; j < COUNT(needed); j++) {
			if (!is_string(cookie, needed[j]))
				return fail("cookie %zu has no %s", i + 1, needed[j]);
			if (strpbrk(message_text(cookie, needed[j]), "\t\r\n"))
				return fail("the %s of cookie %zu has a tab or a line break",
					    needed[j], i + 1);
		}
		double expires = message_number(cookie, "expires");
		expired += expires > 0 && expires * SECOND < (double)clock_now();
		add_secrets(state, str_of(message_text(cookie, "value")));
		Buf key = {0};
		if (message_is(cookie, "sameSite", "None") && message_flag(cookie, "secure"))
			map_put(&state->cross_site,
				cookie_key(&key, str_of(message_text(cookie, "domain")),
					   str_of(message_text(cookie, "name"))),
				state);
		buf_free(&key);
	}
	if (expired)
		report("--storage-state: %zu of its %zu cookies %s expired", expired,
		       count_of(list), expired == 1 ? "has" : "have");
	cookie_lines_read(&state->cookies, list);
	return true;
}

/* A page that reloads keeps what it has changed. */
static bool read_origin(StorageState *state, yajl_val entry, size_t number)
{
	Url url = {0};
	Buf *script = &state->script;
	yajl_val items = message_part(entry, "localStorage");
	bool ok = url_parse(&url, str_of(message_text(entry, "origin")), NULL, S("")) ||
		  fail("origin %zu is not an http or https URL", number);
	ok = ok && (YAJL_IS_ARRAY(items) || fail("origin %zu has no list localStorage", number));
	if (ok && count_of(message_part(entry, "indexedDB")))
		report("--storage-state: the IndexedDB of %.*s is left out", FMT(url_origin(&url)));
	buf_add(script, S("if (origin === "));
	json_add_string(script, url_origin(&url));
	buf_add(script, S(") for (const [name, value] of ["));
	for (size_t i = 0; ok && i < count_of(items); i++) {
		yajl_val item = items->u.array.values[i];
		ok = (is_string(item, "name") && is_string(item, "value")) ||
		     fail("item %zu of origin %zu lacks a string for its name or value", i + 1,
			  number);
		buf_addc(script, '[');
		json_add_string(script, str_of(message_text(item, "name")));
		buf_addc(script, ',');
		json_add_string(script, str_of(message_text(item, "value")));
		buf_add(script, S("],"));
		add_secrets(state, str_of(message_text(item, "value")));
	}
	buf_add(script, S("]) localStorage.getItem(name) ?? localStorage.setItem(name, value);\n"));
	url_free(&url);
	return ok;
}

static bool read_state(StorageState *state, yajl_val json)
{
	yajl_val cookies = message_part(json, "cookies"), origins = message_part(json, "origins");
	if ((!cookies && !origins) || (cookies && !YAJL_IS_ARRAY(cookies)) ||
	    (origins && !YAJL_IS_ARRAY(origins)))
		return fail(
			"it is not an object with the lists cookies and origins, as Playwright saves");
	if (!count_of(cookies) && !count_of(origins))
		report("--storage-state: it has no cookies and no storage");
	bool ok = read_cookies(state, cookies);
	for (size_t i = 0; ok && i < count_of(origins); i++)
		ok = read_origin(state, origins->u.array.values[i], i + 1);
	return ok;
}

bool storage_state_read(StorageState *state, const char *path)
{
	Buf text = {0};
	yajl_val json = NULL;
	bool ok = option_file_read(&text, path);
	/* The parser's own message would quote the text. */
	if (ok &&
	    !(json_check(buf_str(&text)) && (json = yajl_tree_parse(buf_cstr(&text), NULL, 0))))
		ok = fail("it is not JSON, or is cut short; for a Netscape cookie file, use -b");
	ok = ok && read_state(state, json);
	yajl_tree_free(json);
	buf_free(&text);
	return ok || fail("--storage-state %s: %s", path, failure());
}

void storage_state_free(StorageState *state)
{
	buf_free(&state->cookies);
	buf_free(&state->script);
	map_free(&state->secrets, NULL);
	map_free(&state->cross_site, NULL);
}

static void mask(const StorageState *state, Buf *out, Str text, size_t shortest)
{
	while (text.n) {
		bool escape = text.p[0] == '%' && hex_byte(str_from(text, 1)) >= 0;
		Str token = str_upto(text, escape ? 3 : MAX(token_length(text), 1));
		if (token.n >= shortest && map_get(&state->secrets, token))
			buf_printf(out, "masked-%08x", (unsigned)str_hash(token));
		else
			buf_add(out, token);
		text = str_from(text, token.n);
	}
}

void storage_state_mask(const StorageState *state, Buf *out, Str text)
{
	mask(state, out, text, SHORTEST_SECRET);
}

/* A short value, such as the name of the last tab that was open, may well be a word of a path. */
void storage_state_mask_url(const StorageState *state, Buf *out, const Url *url)
{
	buf_add(out, url_origin(url));
	mask(state, out, url_path(url), LONG_WORD);
	mask(state, out, str_from(url_text(url), url->path_end), SHORTEST_SECRET);
}

void storage_state_mask_headers(const StorageState *state, Buf *out, Str headers, const Url *from)
{
	Url target = {0};
	Buf masked = {0};
	while (headers.n) {
		Str line = str_cut(&headers, '\n'), value = line, name = str_cut(&value, ':');
		masked.n = 0;
		/* A redirect must still lead to the masked URL under which its target is kept. */
		bool leads = str_case_eq(name, S("Location")) &&
			     url_parse_location(&target, str_trim(value), from);
		if (leads)
			storage_state_mask_url(state, &masked, &target);
		if (leads && !str_eq(buf_str(&masked), url_text(&target)))
			buf_printf(out, "Location: %.*s", FMT(buf_str(&masked)));
		else if (leads ||
			 header_is_among(S("Content-Type Access-Control-Allow-Origin"), name))
			buf_add(out, line);
		else
			storage_state_mask(state, out, line);
		buf_add(out, headers.n ? S("\n") : S(""));
	}
	url_free(&target);
	buf_free(&masked);
}

bool storage_state_is_shown(const StorageState *state, Str text)
{
	if (!state->secrets.n)
		return false;
	Buf masked = {0};
	mask(state, &masked, text, LONG_WORD);
	bool shown = !str_eq(buf_str(&masked), text);
	buf_free(&masked);
	return shown;
}
