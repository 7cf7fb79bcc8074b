#include "export/cdxj.h"

#include "base/json.h"
#include "base/map.h"
#include "url/percent.h"

#include <nettle/base64.h>
#include <yajl/yajl_tree.h>

/* Readers put the query through JavaScript's decodeURI, which leaves the escapes of these. */
static bool is_reserved(int c)
{
	return c > 0 && strchr("#$&+,/:;=?@", c);
}

static void add_form(Buf *out, Str data)
{
	while (data.n) {
		int c = data.p[0] == '%' ? hex_byte(str_from(data, 1)) : -1;
		bool decodes = c >= 0 && !is_reserved(c);
		buf_addc(out, (char)(decodes ? c : data.p[0]));
		data = str_from(data, decodes ? 3 : 1);
	}
}

static void add_form_text(Buf *out, const char *text)
{
	for (; *text; text++) {
		if (is_reserved(*text))
			buf_add_hex(out, S("%"), *text);
		else
			buf_addc(out, (char)(*text == ' ' ? '+' : *text));
	}
}

/* Each plain value is a parameter with the name of its member. The second of a name is NAME.2_. */
static void add_json(Buf *out, const char *name, yajl_val value, Map *uses)
{
	for (size_t i = 0; YAJL_IS_OBJECT(value) && i < value->u.object.len; i++)
		add_json(out, value->u.object.keys[i], value->u.object.values[i], uses);
	for (size_t i = 0; YAJL_IS_ARRAY(value) && i < value->u.array.len; i++)
		add_json(out, name, value->u.array.values[i], uses);
	if (!value || YAJL_IS_OBJECT(value) || YAJL_IS_ARRAY(value) ||
	    (YAJL_IS_STRING(value) && !*value->u.string))
		return;
	buf_add(out, uses->n ? S("&") : S(""));
	size_t *count = map_get(uses, str_of(name));
	if (!count)
		map_put(uses, str_of(name), count = mem_new(sizeof *count));
	add_form_text(out, name);
	if (++*count > 1)
		buf_printf(out, ".%zu_", *count);
	buf_addc(out, '=');
	add_form_text(out, YAJL_IS_STRING(value)   ? value->u.string
			   : YAJL_IS_NUMBER(value) ? value->u.number.r
			   : YAJL_IS_TRUE(value)   ? "true"
			   : YAJL_IS_FALSE(value)  ? "false"
						   : "null");
}

void cdxj_add_request_body(Buf *out, const PageRequest *request)
{
	Str data = request->data, parameters = request->content_type,
	    type = str_cut(&parameters, ';');
	if (!type.n || str_eq(type, S("application/x-www-form-urlencoded"))) {
		add_form(out, data);
	} else if (str_listed(S("application/json text/plain"), ' ', type) && json_check(data)) {
		char *text = str_dup(data);
		yajl_val tree = yajl_tree_parse(text, NULL, 0);
		Map uses = {0};
		add_json(out, "", tree, &uses);
		map_free(&uses, free);
		yajl_tree_free(tree);
		free(text);
	} else {
		buf_add(out, S("__wb_post_data="));
		base64_encode_raw(buf_room(out, BASE64_ENCODE_RAW_LENGTH(data.n)), data.n,
				  (const uint8_t *)data.p);
		out->n += BASE64_ENCODE_RAW_LENGTH(data.n);
	}
}

/* The labels in reverse, without a first one such as www or www2. */
static void add_host(Buf *out, Str host)
{
	size_t n = S("www").n;
	while (n < host.n && ascii_digit(host.p[n]))
		n++;
	if (str_starts(host, S("www")) && n < host.n && host.p[n] == '.')
		host = str_from(host, n + 1);
	for (const char *dot; (dot = memrchr(host.p, '.', host.n));
	     host.n = (size_t)(dot - host.p)) {
		buf_add(out, str_from(host, (size_t)(dot + 1 - host.p)));
		buf_addc(out, ',');
	}
	buf_add(out, host);
}

static int in_byte_order(const void *left, const void *right)
{
	const Str *a = left, *b = right;
	int order = memcmp(a->p, b->p, MIN(a->n, b->n));
	return order ? order : (a->n > b->n) - (a->n < b->n);
}

static void add_sorted_query(Buf *out, Str query)
{
	ARRAY(Str) parameters = {0};
	while (query.n)
		PUSH(parameters, str_cut(&query, '&'));
	if (parameters.n)
		qsort(parameters.at, parameters.n, sizeof(Str), in_byte_order);
	for (size_t i = 0; i < parameters.n; i++)
		buf_printf(out, "%c%.*s", i ? '&' : '?', FMT(parameters.at[i]));
	free(parameters.at);
}

void cdxj_add_key(Buf *out, Str url, Str request_body, Millis time)
{
	Buf text = {0};
	Url parsed = {0};
	buf_set(&text, str_upto(url, str_find(url, '#')));
	if (request_body.p) {
		buf_add(&text, str_find(buf_str(&text), '?') < text.n ? S("&") : S("?"));
		buf_add(&text, S("__wb_method=POST&"));
		percent_encode(&text, request_body, IN_QUERY);
	}
	for (size_t i = 0; i < text.n; i++)
		text.p[i] = ascii_lower(text.p[i]);
	if (url_parse(&parsed, buf_str(&text), NULL, S(""))) {
		Str query = url_target(&parsed), path = str_cut(&query, '?');
		add_host(out, url_host(&parsed));
		buf_printf(out, "%.*s)%.*s", FMT(url_port(&parsed)), FMT(path));
		add_sorted_query(out, query);
	} else {
		buf_add(out, url);
	}
	buf_addc(out, ' ');
	text.n = 0;
	clock_format(&text, time);
	for (size_t i = 0; i < text.n; i++)
		if (ascii_digit(text.p[i]))
			buf_addc(out, text.p[i]);
	buf_free(&text);
	url_free(&parsed);
}
