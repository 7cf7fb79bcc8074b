#include "check/operands.h"

#include "common/cli.h"
#include "export/extension.h"
#include "export/file_name.h"
#include "http/media_type.h"
#include "scan/scan.h"
#include "scan/values.h"
#include "url/percent.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Sources of documents that have links, in formats that are not read. */
#define OTHER_SOURCES ".mdx .rst .adoc .asciidoc .org .textile .rdoc .ipynb .qmd .rmd .mdown .mkd"

typedef enum { OTHER_FILE, PAGE_FILE, SHEET_FILE, MARKDOWN_FILE, UNREAD_FILE } FileKind;

/* Where the walk is. A top is given as the length of a start of the path. */
typedef struct {
	Site *site;            /* for HTML and CSS */
	size_t repository_top; /* for Markdown */
	bool has_copies;       /* it is in a built site, whose Markdown is no source */
	bool in_project;       /* a built site in it has a top of its own */
} Position;

typedef struct {
	Operands operands;
	Map parts;       /* the sites of which only some files are checked, by kind and folder */
	Buf path, typed; /* of the file in hand: absolute, and as the user would give it */
	int64_t pages;   /* found so far, with those found twice */
	int64_t hidden_folders, built_markdown, demos, other_sources, strays;
} Walk;

static FileKind kind_of(Str name)
{
	Str type = extension_type(name);
	return media_type_is_html(type)                                    ? PAGE_FILE
	       : str_eq(type, S("text/css"))                               ? SHEET_FILE
	       : str_eq(type, S("text/markdown"))                          ? MARKDOWN_FILE
	       : has_any_word(file_name_extension(name), S(OTHER_SOURCES)) ? UNREAD_FILE
									   : OTHER_FILE;
}

static bool has_entry(Str folder, const char *name)
{
	Buf path = {0};
	buf_printf(&path, "%.*s/%s", FMT(folder), name);
	bool found = access(buf_cstr(&path), F_OK) == 0;
	buf_free(&path);
	return found;
}

static Str parent_of(Str path)
{
	while (path.n && path.p[--path.n] != '/')
		continue;
	return path;
}

static bool is_within(Str path, Str folder)
{
	return str_starts(path, folder) && (path.n == folder.n || path.p[folder.n] == '/');
}

static bool is_project(Str folder)
{
	return has_entry(folder, ".git") || has_entry(folder, "README.md");
}

typedef struct {
	Str folder;
	const char *outer;
	bool found;
} OuterFile;

static bool look_for_outer_file(void *context, const Mention *mention)
{
	OuterFile *search = context;
	Str href = mention->value;
	if (!str_starts(href, S("../")))
		return true;
	Buf path = {0};
	buf_printf(&path, "%.*s/", FMT(search->folder));
	percent_decode(&path, str_upto(href, MIN(str_find(href, '?'), str_find(href, '#'))));
	struct stat file;
	search->found = folder_holds(search->outer, buf_cstr(&path)) && stat(path.p, &file) == 0 &&
			S_ISREG(file.st_mode);
	buf_free(&path);
	return !search->found;
}

/*
 * Whether the folder has an index.html, and that loads no file from above it, within `outer`.
 * A demo that loads ../dist/app.js works only as a part of its repository.
 */
static bool is_site_top(Walk *walk, Str folder, Str outer)
{
	LocalSite site = {.folder = str_dup(folder)};
	char *limit = str_dup(outer);
	OuterFile search = {folder, limit, false};
	Buf text = {0};
	Document document = {0};
	Url url = {0}, base = {0};
	bool has_index = local_site_has(&site, S("index.html"), &text);
	if (has_index && local_site_read(&site, S("index.html"), &text) &&
	    str_contains(buf_str(&text), S("../"))) {
		document_read(&document, S("text/html"), S(""), buf_str(&text));
		url_parse(&url, S(NO_HOST), NULL, S(""));
		scan_run(&(Scan){&document, S("text/html"), .url = &url, .base = &base,
				 .wanted = WANT_ASSETS, .visit = look_for_outer_file,
				 .context = &search});
	}
	free(site.folder);
	free(limit);
	buf_free(&text);
	buf_free(&document.decoded);
	url_free(&url);
	url_free(&base);
	walk->demos += search.found;
	return has_index && !search.found;
}

size_t git_top_length(const char *path)
{
	Str top = str_of(path);
	while (top.n && !has_entry(top, ".git"))
		top = parent_of(top);
	return top.n;
}

/* The nearest folder with .git, or else the current one if the folder is in it; or else 0. */
static size_t repository_top(Str folder)
{
	char *path = str_dup(folder), *current = getcwd(NULL, 0);
	size_t top = git_top_length(path);
	if (!top && current && is_within(folder, str_of(current)))
		top = strlen(current);
	free(path);
	free(current);
	return top;
}

static Site *add_site(Walk *walk, size_t top, bool markdown)
{
	Site *site = mem_new(sizeof *site);
	*site = (Site){str_dup(top ? str_upto(buf_str(&walk->path), top) : S("/")),
		       .markdown = markdown};
	PUSH(walk->operands.sites, site);
	return site;
}

static Site *add_whole_site(Walk *walk)
{
	Site *site = add_site(walk, walk->path.n, false);
	site->typed = str_dup(buf_str(&walk->typed));
	return site;
}

static Site *part_of_site(Walk *walk, size_t top, bool markdown)
{
	Buf key = {0};
	buf_printf(&key, "%d%.*s", markdown, (int)top, walk->path.p);
	Site *site = map_get(&walk->parts, buf_str(&key));
	if (!site)
		map_put(&walk->parts, buf_str(&key), site = add_site(walk, top, markdown));
	buf_free(&key);
	return site;
}

static void add_file(Walk *walk, Site *site, FileKind kind)
{
	Str name = str_from(buf_str(&walk->path),
			    strcmp(site->folder, "/") ? strlen(site->folder) + 1 : 1);
	walk->pages += kind != SHEET_FILE;
	if (map_get(&site->named, name))
		return;
	if (!site->typed)
		map_put(&site->named, name, str_dup(buf_str(&walk->typed)));
	words_add(&site->files, "%.*s", FMT(name));
	site->pages += kind != SHEET_FILE;
}

static void walk_folder(Walk *walk, Position at);

static void walk_entry(Walk *walk, const struct dirent *entry, Position at)
{
	Str name = str_of(entry->d_name);
	struct stat file;
	int type = entry->d_type;
	if (type == DT_UNKNOWN && lstat(buf_cstr(&walk->path), &file) == 0)
		type = IFTODT(file.st_mode);
	if (type == DT_DIR) {
		if (str_eq(name, S("node_modules")) ||
		    (name.p[0] == '.' && !str_eq(name, S(".github"))))
			walk->hidden_folders += !str_eq(name, S(".git"));
		else
			walk_folder(walk, at);
		return;
	}
	FileKind kind = type == DT_REG || type == DT_LNK ? kind_of(name) : OTHER_FILE;
	Site *site = kind == MARKDOWN_FILE ? part_of_site(walk, at.repository_top, true) : at.site;
	if (type == DT_LNK && !folder_holds(site->folder, buf_cstr(&walk->path)))
		walk->strays++;
	else if (kind == UNREAD_FILE)
		walk->other_sources++;
	else if (kind == MARKDOWN_FILE && at.has_copies)
		walk->built_markdown++;
	else if (kind != OTHER_FILE)
		add_file(walk, site, kind);
}

static int is_entry(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static void walk_folder(Walk *walk, Position at)
{
	struct dirent **entries = NULL;
	int count = scandir(buf_cstr(&walk->path), &entries, is_entry, alphasort);
	if (count < 0) {
		report("cannot read %s: %s", buf_cstr(&walk->typed), strerror(errno));
		walk->operands.unreadable++;
	}
	size_t path_length = walk->path.n, typed_length = walk->typed.n;
	Str folder = buf_str(&walk->path);
	bool is_repository = has_entry(folder, ".git");
	if (is_repository)
		at.repository_top = path_length;
	if (!at.has_copies && is_site_top(walk, folder, str_of(at.site->folder))) {
		at.has_copies = !is_repository;
		if (at.in_project)
			at.site = add_whole_site(walk);
		at.in_project = false;
	}
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		buf_printf(&walk->path, "/%s", name);
		buf_printf(&walk->typed, "%s%s", str_ends(buf_str(&walk->typed), S("/")) ? "" : "/",
			   name);
		walk_entry(walk, entries[i], at);
		walk->path.n = path_length;
		walk->typed.n = typed_length;
		free(entries[i]);
	}
	free(entries);
}

static void read_folder(Walk *walk, bool has_base)
{
	Str folder = buf_str(&walk->path);
	size_t top = repository_top(folder);
	int64_t pages = walk->pages;
	walk_folder(walk, (Position){add_whole_site(walk), top ? top : folder.n,
				     .in_project = is_project(folder) && !has_base &&
						   !has_entry(folder, "index.html")});
	if (walk->pages == pages)
		die("%s has no HTML file and no Markdown, so there is nothing to check",
		    buf_cstr(&walk->typed));
}

/* A page belongs to the outermost built site that holds it, or else to its repository. */
static void read_file(Walk *walk)
{
	FileKind kind = kind_of(buf_str(&walk->path));
	if (kind == OTHER_FILE)
		die_usage("%s is neither HTML, CSS nor Markdown", buf_cstr(&walk->typed));
	if (kind == UNREAD_FILE) {
		walk->other_sources++;
		return;
	}
	Str folder = parent_of(buf_str(&walk->path));
	size_t limit = repository_top(folder), top = limit ? limit : folder.n;
	for (; kind != MARKDOWN_FILE && folder.n > limit; folder = parent_of(folder))
		top = is_site_top(walk, folder, str_upto(folder, limit ? limit : folder.n))
			      ? folder.n
			      : top;
	Site *site = part_of_site(walk, top, kind == MARKDOWN_FILE);
	if (!folder_holds(site->folder, buf_cstr(&walk->path)))
		die("%s is a symbolic link that leads out of %s", buf_cstr(&walk->typed),
		    site->folder);
	add_file(walk, site, kind == SHEET_FILE ? PAGE_FILE : kind);
}

/* A file's own name is not resolved, since its links are relative to where it is found. */
static void read_operand(Walk *walk, const char *operand, bool has_base)
{
	struct stat file;
	bool found = stat(operand, &file) == 0, is_folder = found && S_ISDIR(file.st_mode);
	const char *slash = strrchr(operand, '/'), *name = is_folder ? ""
							   : slash   ? slash + 1
								     : operand;
	Str folder = str_upto(str_of(operand), strlen(operand) - strlen(name));
	buf_set(&walk->path, folder.n ? folder : S("."));
	char *real = found ? realpath(buf_cstr(&walk->path), NULL) : NULL;
	if (!real)
		die("cannot read %s: %s; give a file, a folder, or a URL that starts with http:// or https://",
		    operand, strerror(errno));
	buf_set(&walk->typed, str_of(operand));
	buf_set(&walk->path, str_of(real));
	free(real);
	if (is_folder) {
		read_folder(walk, has_base);
	} else {
		buf_printf(&walk->path, "/%s", name);
		read_file(walk);
	}
}

static void report_passed_over(const Walk *walk)
{
	const struct {
		int64_t count;
		const char *what;
	} kinds[] = {
		{walk->hidden_folders,
		 "folders that are node_modules or start with a dot are passed over"},
		{walk->built_markdown,
		 "Markdown files in a built site are passed over unless they are named"},
		{walk->demos,
		 "folders whose index.html loads a file from above are not taken for built sites"},
		{walk->other_sources, "files such as .mdx and .rst are not read"},
		{walk->strays,
		 "symbolic links that lead out of the folder, or nowhere, count as missing"},
	};
	for (size_t i = 0; i < COUNT(kinds); i++)
		if (kinds[i].count)
			report("%s: %lld", kinds[i].what, (long long)kinds[i].count);
}

/* Drops the sites that have no page, and puts those of HTML first. */
static Operands sites_with_pages(Operands all)
{
	Operands kept = {.unreadable = all.unreadable};
	for (int markdown = 0; markdown <= 1; markdown++)
		for (size_t i = 0; i < all.sites.n; i++)
			if (all.sites.at[i]->pages && all.sites.at[i]->markdown == markdown)
				PUSH(kept.sites, all.sites.at[i]);
	for (size_t i = 0; i < all.sites.n; i++)
		if (!all.sites.at[i]->pages)
			site_free(all.sites.at[i]);
	free(all.sites.at);
	return kept;
}

static bool is_url(const char *operand)
{
	return str_case_starts(str_of(operand), S("http://")) ||
	       str_case_starts(str_of(operand), S("https://"));
}

Operands operands_read(const Options *options)
{
	size_t urls = 0, count = options->operands.n;
	for (size_t i = 0; i < count; i++)
		urls += is_url(options->operands.at[i]);
	if (!count || (urls && urls < count))
		die_usage(
			"give files and folders, or else URLs that start with http:// or https://");
	if (!urls && opt_has(options, OPT_SCOPE))
		die_usage("--scope is only for a live site");

	Walk walk = {0};
	Operands operands = {0};
	if (urls) {
		PUSH(operands.sites, mem_new(sizeof(Site)));
	} else {
		for (size_t i = 0; i < count; i++)
			read_operand(&walk, options->operands.at[i],
				     opt_has(options, OPT_PUBLISHED_AT));
		report_passed_over(&walk);
		operands = sites_with_pages(walk.operands);
	}
	if (!operands.sites.n)
		die("none of the files is HTML or Markdown, so there is nothing to check");
	if ((urls || operands.sites.at[0]->markdown) &&
	    (opt_has(options, OPT_PUBLISHED_AT) || opt_has(options, OPT_EXACT)))
		die_usage("--base and --exact are only for a folder of HTML");
	map_free(&walk.parts, NULL);
	buf_free(&walk.path);
	buf_free(&walk.typed);
	return operands;
}
