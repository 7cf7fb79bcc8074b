/* A document's tags are all read before any URL is reported: base and robots may stand anywhere. */
#include "scan/scan.h"

#include "base/map.h"
#include "http/headers.h"
#include "http/media_type.h"
#include "scan/anchor.h"
#include "scan/modules.h"
#include "scan/source_map.h"
#include "scan/stylesheet.h"
#include "scan/tag_pass.h"
#include "scan/values.h"
#include "url/action.h"

/* The scan of one document: the response's own, or that of a srcdoc. */
typedef struct {
	Scan *scan;
	bool *stopped;
	TagPass pass;
	Url *base;
	SourceMap map; /* the value being read */
	Buf anchor_text;
	Map module_folders; /* the URL that an import map gives each prefix, such as lib/ */
} Reader;

static void visit(Reader *reader, const Mention *mention)
{
	if (!*reader->stopped && (mention->kind & reader->pass.wanted))
		*reader->stopped = !reader->scan->visit(reader->scan->context, mention);
}

/* A value that is being read, and the map whose text holds its URLs. */
typedef struct {
	Reader *reader;
	const Value *value;
	const SourceMap *map;
} Cursor;

static void report_url(void *context, Str url, Str spelling)
{
	const Cursor *cursor = context;
	Reader *reader = cursor->reader;
	const Value *value = cursor->value;
	bool in_css = value->reading == AS_STYLE || value->reading == AS_SHEET;
	Mention mention = {.kind = value->kind,
			   .rel = in_css ? "css" : value->rel,
			   .value = url,
			   .base = reader->base,
			   .logout = value->logout,
			   .action = value->action && link_names_action(url),
			   .is_use = value->is_use,
			   .in_template = value->in_template,
			   .moves = value->moves && !reader->map.outer,
			   .in_css = in_css,
			   .in_script = value->reading >= AS_MODULE};
	if ((reader->pass.wanted & WANT_TEXT) && value->content.n)
		mention.text = anchor_text(value->content, reader->pass.xml, &reader->anchor_text);
	/* The tokenizer gives an attribute without a value a text that is not in the document. */
	if ((reader->pass.wanted & WANT_SOURCE) && spelling.p &&
	    (uintptr_t)value->source.p - (uintptr_t)reader->pass.text.p <= reader->pass.text.n) {
		mention.source = source_map_find(cursor->map, spelling);
		mention.escaped = source_map_depth(cursor->map);
	}
	visit(reader, &mention);
}

/* HTML Standard, 8.1.5.2: the longest prefix in the import map gives a name its folder. */
static void report_named_module(Cursor *cursor, Str name)
{
	enum { LONGEST_PREFIX = 256 };
	for (size_t n = MIN(name.n, LONGEST_PREFIX); n; n--) {
		const char *folder = name.p[n - 1] == '/' ? map_get(&cursor->reader->module_folders,
								    str_upto(name, n))
							  : NULL;
		if (!folder)
			continue;
		Buf url = {0};
		buf_printf(&url, "%s%.*s", folder, FMT(str_from(name, n)));
		report_url(cursor, buf_str(&url), (Str){0});
		buf_free(&url);
		return;
	}
}

/* Nothing loads such a URL of an import map, but a mirror must rewrite it. */
static void report_unloaded(void *context, Str name, Str url, Str spelling)
{
	(void)name;
	const Cursor *cursor = context;
	Value other = *cursor->value;
	other.kind = WANT_OTHERS;
	other.rel = str_ends(url, S("/")) ? "folder" : other.rel;
	report_url(&(Cursor){cursor->reader, &other, cursor->map}, url, spelling);
}

static void report_module(void *context, Str name, Str specifier, Str spelling)
{
	Cursor *cursor = context;
	Map *folders = &cursor->reader->module_folders;
	if (!specifier_is_url(specifier)) {
		if (!name.n)
			report_named_module(cursor, specifier);
	} else if (!str_ends(name, S("/"))) {
		report_url(cursor, specifier, spelling);
	} else {
		if (!map_get(folders, name) && specifier.n <= URL_LIMIT)
			map_put(folders, name, str_dup(specifier));
		report_unloaded(cursor, name, specifier, spelling);
	}
}

static void read_srcdoc(const Reader *outer, Str text);

static void read_value(Reader *reader, const Value *value)
{
	Cursor cursor = {reader, value, reader->map.outer};
	Str text = value->source, url;
	if (value->reading < AS_SHEET) {
		cursor.map = &reader->map;
		text = source_map_decode(&reader->map, text, reader->pass.wanted & WANT_SOURCE);
	}
	switch (value->reading) {
	case AS_URL:
		report_url(&cursor, text, text);
		break;
	case AS_REFRESH:
		if ((url = refresh_url(text)).n)
			report_url(&cursor, url, url);
		break;
	case AS_SRCSET:
		while (srcset_next(&text, &url))
			report_url(&cursor, url, url);
		break;
	case AS_STYLE:
	case AS_SHEET:
		stylesheet_urls(text, report_url, &cursor);
		break;
	case AS_MODULE:
		modules_imported(text, report_module, &cursor);
		break;
	case AS_IMPORT_MAP:
		modules_mapped(text, report_module, report_unloaded, &cursor);
		break;
	case AS_MANIFEST:
		manifest_images(text, report_url, &cursor);
		break;
	case AS_DOCUMENT:
		read_srcdoc(reader, text);
		break;
	}
}

/* A table of contents is a run of links to parts of one page. */
static bool repeats_target(const Value *value, Str *previous)
{
	if (!value->content.p || href_has_route(value->source))
		return false;
	Str target = str_upto(value->source, str_find(value->source, '#') + 1);
	bool same = previous->p && str_eq(target, *previous) && !str_ends(target, S("&#"));
	*previous = target;
	return same;
}

/* Reports logout links first, since a caller may keep only the first link to each URL. */
static void read_logouts(Reader *reader)
{
	for (size_t i = 0; i < reader->pass.values.list.n; i++) {
		Value *value = &reader->pass.values.list.at[i];
		if (value->may_log_out && !value->logout)
			value->logout = anchor_logs_out(value->content, reader->pass.xml,
							&reader->anchor_text);
		if (value->logout)
			read_value(reader, value);
	}
}

static void set_base(Reader *reader, const Url *fallback)
{
	Str href = html_value(reader->pass.base_href, &reader->pass.values.scratch);
	if (!href.p ||
	    !url_parse(reader->base, href, fallback, str_of(reader->scan->document->charset))) {
		url_copy(reader->base, fallback);
	} else if (reader->base->text.n > URL_LIMIT) {
		/* Every relative link would repeat so long a base, and multiply the work. */
		*reader->stopped = reader->scan->long_base = true;
		url_copy(reader->base, fallback);
	}
}

/* Reports the URLs of the values collected, and frees the reader. */
static void read_values(Reader *reader, const Url *fallback_base)
{
	set_base(reader, fallback_base);
	if (reader->pass.wanted & WANT_LOGOUTS)
		read_logouts(reader);
	Str previous = {0};
	for (size_t i = 0; i < reader->pass.values.list.n && !*reader->stopped; i++) {
		const Value *value = &reader->pass.values.list.at[i];
		if (!value->logout && !((reader->pass.wanted & WANT_TARGETS) && !value->action &&
					repeats_target(value, &previous)))
			read_value(reader, value);
	}
	free(reader->pass.values.list.at);
	buf_free(&reader->pass.values.scratch);
	buf_free(&reader->anchor_text);
	map_free(&reader->module_folders, free);
	source_map_free(&reader->map);
}

static void apply_nofollow(Reader *reader)
{
	if (reader->pass.nofollow && !(reader->pass.wanted & WANT_NOFOLLOW))
		reader->pass.wanted &= ~(unsigned)WANT_LINKS;
}

/* HTML Standard, 2.4.1: unless it has a base element, such a document has its parent's base. */
static void read_srcdoc(const Reader *outer, Str text)
{
	if (source_map_depth(&outer->map) > SRCDOC_DEPTH)
		return;
	Url base = {0};
	Reader reader = {outer->scan, outer->stopped,
			 .pass = {.text = text, .wanted = outer->pass.wanted}, .base = &base,
			 .map.outer = &outer->map};
	tag_pass_run(&reader.pass);
	apply_nofollow(&reader);
	read_values(&reader, outer->base);
	url_free(&base);
}

/* Headers are read before there is any base element. */
static void read_headers(Reader *reader)
{
	Mention mention = {.kind = WANT_LINKS, .rel = "refresh", .base = reader->scan->url};
	Str value;
	for (Str rest = reader->scan->headers; headers_next(&rest, S("Refresh"), &value);) {
		mention.moves = refresh_is_prompt(value);
		if ((mention.value = refresh_url(value)).n)
			visit(reader, &mention);
	}
	mention.moves = false;
	for (Str rest = reader->scan->headers; headers_next(&rest, S("Link"), &value);) {
		for (HeaderLink link; link_header_next(&value, &link);) {
			mention.kind =
				link_kind(link.rel, link.type, reader->pass.wanted, &mention.rel);
			mention.value = link.url;
			/* RFC 8288, 3.2: with an anchor, it is another resource's link. */
			if (!link.anchor.n || link.anchor.p[0] == '#')
				visit(reader, &mention);
		}
	}
}

void scan_run(Scan *scan)
{
	const Document *document = scan->document;
	bool stopped = scan->long_base = false;
	Reader reader = {scan, &stopped, .base = scan->base};
	reader.pass =
		(TagPass){document->text, document->syntax != SYNTAX_HTML, .wanted = scan->wanted};
	Str value;
	for (Str rest = scan->headers; headers_next(&rest, S("X-Robots-Tag"), &value);)
		reader.pass.nofollow |= says_nofollow(value);
	if (scan_reads_tags(document, scan->type))
		tag_pass_run(&reader.pass);
	else if (document->syntax == SYNTAX_CSS && (scan->wanted & WANT_ASSETS))
		PUSH(reader.pass.values.list,
		     (Value){document->text, .reading = AS_SHEET, .kind = WANT_ASSETS});
	else if (media_type_is_script(scan->type) && (scan->wanted & WANT_ASSETS))
		PUSH(reader.pass.values.list,
		     (Value){document->text, "script", AS_MODULE, .kind = WANT_ASSETS});
	else if ((scan->wanted & WANT_METADATA) &&
		 (str_ends(scan->type, S("json")) || path_is_of_manifest(url_path(scan->url))))
		PUSH(reader.pass.values.list,
		     (Value){document->text, "icon", AS_MANIFEST, .kind = WANT_METADATA});
	apply_nofollow(&reader);
	scan->nofollow = (scan->wanted & ~reader.pass.wanted) != 0;
	read_headers(&reader);
	read_values(&reader, scan->url);
}
