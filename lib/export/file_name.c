#include "export/file_name.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <limits.h>
#include <unicase.h>
#include <unictype.h>

enum { LONGEST_STEM = 200, LONGEST_EXTENSION = 12 };

Str file_name_extension(Str name)
{
	const char *dot = name.n ? memrchr(name.p, '.', name.n) : NULL;
	Str extension = str_from(name, dot ? (size_t)(dot - name.p) : name.n);
	return extension.n > LONGEST_EXTENSION ? S("") : extension;
}

void file_name_add_marked(Buf *out, Str name, uint64_t mark)
{
	Str extension = file_name_extension(name);
	Str stem = str_upto(name, MIN(name.n - extension.n, LONGEST_STEM));
	while (!utf8_valid(stem))
		stem.n--;
	buf_printf(out, "%.*s~%08" PRIx32 "%.*s", FMT(stem), (uint32_t)mark, FMT(extension));
}

static bool is_listed(Str names, Str name)
{
	while (names.n)
		if (str_case_eq(str_cut(&names, ' '), name))
			return true;
	return false;
}

/* Tools obey what they find in dot files, and git takes a folder with a HEAD for a repository. */
static bool configures_a_tool(Str name)
{
	return (name.p[0] == '.' && !str_eq(name, S(".well-known"))) || str_eq(name, S("HEAD")) ||
	       is_listed(S("desktop.ini autorun.inf web.config git~1"), name);
}

/* Windows keeps these for devices, whatever their extension. */
static bool is_device(Str name)
{
	Str stem = str_trim(str_cut(&name, '.')), number = str_from(stem, MIN(stem.n, 3));
	return is_listed(S("con prn aux nul conin$ conout$"), stem) ||
	       (is_listed(S("com lpt"), str_upto(stem, 3)) &&
		is_listed(S("0 1 2 3 4 5 6 7 8 9 ¹ ² ³"), number));
}

static bool is_forbidden(uint32_t c, bool is_last, NameRules rules)
{
	/* The ignorable characters are not shown, and some reverse the text after them. */
	if (c == '/' || is_control(c) ||
	    (c >= 0x80 && uc_is_property_default_ignorable_code_point(c)))
		return true;
	return rules == FOR_ANY_SYSTEM && c < 0x80 &&
	       (strchr("<>:\"\\|?*", (int)c) || (is_last && (c == '.' || c == ' ')));
}

void file_name_add(Buf *out, Str text, NameRules rules)
{
	size_t start = out->n;
	if (!text.n) {
		buf_addc(out, '%');
	} else if (configures_a_tool(text) || (rules == FOR_ANY_SYSTEM && is_device(text))) {
		buf_add_hex(out, S("%"), text.p[0]);
		text = str_from(text, 1);
	}
	while (text.n) {
		uint32_t c = 0;
		size_t length = utf8_decode(text, &c);
		bool plain = length && !is_forbidden(c, length == text.n, rules);
		if (plain)
			buf_add(out, str_upto(text, length));
		else
			buf_add_hex(out, S("%"), text.p[0]);
		text = str_from(text, plain ? length : 1);
	}
	if (out->n - start > NAME_MAX) {
		char *name = str_dup(str_from(buf_str(out), start));
		out->n = start;
		file_name_add_marked(out, str_of(name), str_hash(str_of(name)));
		free(name);
	}
}

void file_name_add_folded(Buf *out, Str name)
{
	size_t length = 0;
	uint8_t *folded =
		u8_casefold((const uint8_t *)name.p, name.n, NULL, UNINORM_NFKC, NULL, &length);
	buf_add(out, folded ? (Str){(char *)folded, length} : name);
	free(folded);
}
