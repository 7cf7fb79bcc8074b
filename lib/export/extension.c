#include "export/extension.h"

#include "base/mem.h"
#include "export/file_name.h"

/* Media types, and their extensions with the usual one first. */
static const struct {
	const char *types, *extensions;
	bool is_general; /* servers give it to many formats, whose own extensions say more */
} table[] = {
	{"text/html", ".html .htm", false},
	{"application/xhtml+xml", ".xhtml .xht", false},
	{"text/css", ".css", false},
	{"text/javascript application/javascript application/x-javascript text/ecmascript "
	 "application/ecmascript",
	 ".js .mjs", false},
	{"application/json text/json", ".json .map .webmanifest", false},
	{"application/manifest+json", ".webmanifest .json", false},
	{"application/xml text/xml", ".xml .xsl .xslt", false},
	{"application/rss+xml", ".xml .rss", false},
	{"application/atom+xml", ".xml .atom", false},
	{"application/wasm", ".wasm", false},
	{"application/pdf", ".pdf", false},
	{"text/plain", ".txt .text", false},
	{"text/csv", ".csv", false},
	{"text/markdown", ".md .markdown", false},
	{"text/calendar", ".ics", false},
	{"text/vtt", ".vtt", false},
	{"image/svg+xml", ".svg", false},
	{"image/png", ".png", false},
	{"image/apng", ".png .apng", false},
	{"image/jpeg image/jpg image/pjpeg", ".jpg .jpeg .jpe .jfif", false},
	{"image/gif", ".gif", false},
	{"image/webp", ".webp", false},
	{"image/avif", ".avif", false},
	{"image/jxl", ".jxl", false},
	{"image/bmp image/x-ms-bmp", ".bmp", false},
	{"image/tiff", ".tiff .tif", false},
	{"image/x-icon image/vnd.microsoft.icon", ".ico .cur", false},
	{"font/woff2 application/font-woff2", ".woff2", false},
	{"font/woff application/font-woff application/x-font-woff", ".woff", false},
	{"font/ttf application/x-font-ttf", ".ttf", false},
	{"font/otf", ".otf", false},
	{"audio/mpeg", ".mp3", false},
	{"audio/mp4 audio/x-m4a", ".m4a .m4b .mp4", false},
	{"audio/ogg", ".ogg .oga .opus", false},
	{"audio/wav audio/x-wav", ".wav", false},
	{"audio/flac", ".flac", false},
	{"video/mp4", ".mp4 .m4v", false},
	{"video/webm audio/webm", ".webm", false},
	{"video/ogg", ".ogv .ogg", false},
	{"video/quicktime", ".mov", false},
	{"application/epub+zip", ".epub", false},
	{"application/vnd.openxmlformats-officedocument.wordprocessingml.document", ".docx", false},
	{"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx", false},
	{"application/vnd.openxmlformats-officedocument.presentationml.presentation", ".pptx",
	 false},
	{"application/vnd.oasis.opendocument.text", ".odt", false},
	{"application/vnd.oasis.opendocument.spreadsheet", ".ods", false},
	{"application/msword", ".doc", true},
	{"application/vnd.ms-excel", ".xls", true},
	{"application/zip", ".zip", true},
	{"application/gzip application/x-gzip", ".gz", true},
	{"application/x-tar", ".tar", true},
};

/* What a browser would open as a page, and what names the script that sent the file. */
#define MISLEADING ".html .htm .shtml .xhtml .xht .svg .xml .php .asp .aspx .jsp .cgi"

static bool has_one_of(Str name, Str extensions)
{
	Str own = file_name_extension(name);
	while (own.n && extensions.n)
		if (str_case_eq(str_cut(&extensions, ' '), own))
			return true;
	return false;
}

Str extension_type(Str name)
{
	for (size_t i = 0; i < COUNT(table); i++) {
		Str types = str_of(table[i].types);
		if (has_one_of(name, str_of(table[i].extensions)))
			return str_cut(&types, ' ');
	}
	return S("application/octet-stream");
}

Str extension_needed(Str name, Str type)
{
	bool misleads = has_one_of(name, S(MISLEADING));
	for (size_t i = 0; i < COUNT(table); i++) {
		if (!str_listed(str_of(table[i].types), ' ', type))
			continue;
		Str extensions = str_of(table[i].extensions);
		bool suits = table[i].is_general ? file_name_extension(name).n && !misleads
						 : has_one_of(name, extensions);
		return suits ? S("") : str_cut(&extensions, ' ');
	}
	if (str_ends(type, S("+json")))
		return extension_needed(name, S("application/json"));
	if (str_ends(type, S("+xml")))
		return extension_needed(name, S("application/xml"));
	return misleads ? S(".bin") : S("");
}
