#include "http/download.h"

#include "base/utf8.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "url/percent.h"

/* Takes the value of a parameter, which may be a quoted string (RFC 9110, 5.6.4). */
static void take_value(Str *rest, Buf *value)
{
	*rest = str_trim(*rest);
	if (!str_starts(*rest, S("\""))) {
		buf_set(value, str_trim(str_cut(rest, ';')));
		return;
	}
	size_t i = 1;
	for (value->n = 0; i < rest->n && rest->p[i] != '"'; i++) {
		i += str_starts(str_from(*rest, i), S("\\\"")) ||
		     str_starts(str_from(*rest, i), S("\\\\"));
		buf_addc(value, rest->p[i]);
	}
	*rest = str_from(*rest, i);
	str_cut(rest, ';');
}

/* RFC 6266, 4.3: filename* wins, and is spelled CHARSET'LANGUAGE'ESCAPED. Browsers decode both. */
static void read_file_name(Buf *name, Str parameters)
{
	Buf value = {0};
	for (bool extended = false; parameters.n && !extended;) {
		Str key = str_trim(str_cut(&parameters, '='));
		take_value(&parameters, &value);
		Str text = buf_str(&value);
		if ((extended = str_case_eq(key, S("filename*")))) {
			str_cut(&text, '\'');
			str_cut(&text, '\'');
		}
		if (text.n && (extended || str_case_eq(key, S("filename")))) {
			name->n = 0;
			percent_decode(name, text);
		}
	}
	buf_free(&value);
}

static Str last_part(Str path)
{
	size_t start = path.n;
	while (start && path.p[start - 1] != '/' && path.p[start - 1] != '\\')
		start--;
	return str_from(path, start);
}

/* Hosts send "inline" with names of their own making, which a URL with an extension does not need.
 */
static void add_given_name(Buf *out, Str path, Str type, Str headers)
{
	Str parameters = headers_get(headers, S("Content-Disposition"));
	bool is_inline = str_case_starts(parameters, S("inline")),
	     is_named = str_contains(last_part(path), S("."));
	if (is_inline && (media_type_is_html(type) ||
			  (is_named && !str_ends(path, S(".php")) && !str_ends(path, S(".aspx")))))
		return;
	if (str_find(parameters, ';') < str_find(parameters, '='))
		str_cut(&parameters, ';');
	Buf bytes = {0};
	read_file_name(&bytes, parameters);
	Str name = str_trim(last_part(buf_str(&bytes)));
	if (utf8_valid(name))
		buf_add(out, name);
	else /* ISO-8859-1 */
		for (size_t i = 0; i < name.n; i++)
			utf8_add(out, (unsigned char)name.p[i]);
	buf_free(&bytes);
}

static bool is_coded_in_gzip(Str headers)
{
	Str coding = headers_get(headers, S("Content-Encoding"));
	return str_case_eq(coding, S("gzip")) || str_case_eq(coding, S("x-gzip"));
}

/* A browser shows or runs these whatever their names, and a crawl looks into them. */
static bool is_part_of_the_web(Str type)
{
	return media_type_is_html(type) || media_type_is_script(type) ||
	       str_eq(type, S("text/css")) || str_ends(type, S("xml")) || str_ends(type, S("json"));
}

static bool has_extension(Str name, Str extension)
{
	return name.n > extension.n && str_case_eq(str_from(name, name.n - extension.n), extension);
}

void download_add_name(Buf *out, Str path, Str type, Str headers)
{
	size_t start = out->n;
	add_given_name(out, path, type, headers);
	if (!is_coded_in_gzip(headers) || !is_part_of_the_web(type))
		return;
	bool given = out->n > start;
	if (!given)
		percent_decode(out, last_part(path));
	Str name = str_from(buf_str(out), start);
	out->n -= has_extension(name, S(".gz"))     ? S(".gz").n
		  : has_extension(name, S(".svgz")) ? S("z").n
		  : given                           ? 0
						    : name.n;
}

bool download_is_gzip_file(Str path, Str type, Str headers)
{
	if (is_part_of_the_web(type) || !is_coded_in_gzip(headers))
		return false;
	Buf given = {0};
	add_given_name(&given, path, type, headers);
	Str name = given.n ? buf_str(&given) : last_part(path);
	bool named = has_extension(name, S(".gz")) || has_extension(name, S(".tgz"));
	buf_free(&given);
	return named || str_ends(type, S("gzip"));
}
