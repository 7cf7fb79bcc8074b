#include "extract/extractor.h"

#include "base/error.h"
#include "charset/charset.h"
#include "extract/command/command_output.h"
#include "extract/handler.h"
#include "extract/links.h"
#include "html/tokenizer.h"
#include "http/media_type.h"
#include "http/status.h"
#include "record/meta.h"
#include "record/shared_bodies.h"

enum { FEW_LINKS = 8, LOADING_LENGTH = 32 };

bool extractor_init(Extractor *extractor, const Options *options)
{
	int64_t processors =
		MIN((int64_t)workers_cores(), strtol(option_table[OPT_PROCS].most, NULL, 10));
	*extractor = (Extractor){
		.options = options,
		.procs = (size_t)(opt_has(options, OPT_PROCS) ? opt_int(options, OPT_PROCS)
							      : processors),
		.scan_flags =
			(opt_has(options, OPT_LINKS) ? WANT_LINKS : 0) |
			(opt_has(options, OPT_ASSETS) ? WANT_ASSETS : 0) |
			(opt_has(options, OPT_CANONICALS) ? WANT_METADATA : 0) |
			(opt_has(options, OPT_PAGE_REQUISITES) ? WANT_ASSETS | WANT_REQUISITES
							       : 0) |
			(opt_has(options, OPT_IGNORE_NOFOLLOW) ? WANT_NOFOLLOW : WANT_ACTIONS) |
			(opt_has(options, OPT_SKIP_ACTIONS) ? WANT_ACTIONS : 0),
	};
	if (!charset_named(opt_str(options, OPT_CHARSET)))
		return fail(
			"--charset: browsers know no encoding '%s'; try a name such as windows-1252 or shift_jis",
			opt_text(options, OPT_CHARSET));
	return rules_init(&extractor->rules, options);
}

void extractor_free(Extractor *extractor)
{
	for (size_t i = 0; i < extractor->slots.n; i++) {
		PageSlot *slot = extractor->slots.at[i];
		page_free(&slot->page);
		buf_free(&slot->command.output);
		buf_free(&slot->line);
		free(slot);
	}
	free(extractor->slots.at);
	rules_free(&extractor->rules);
	buf_free(&extractor->out);
	buf_free(&extractor->handler);
	buf_free(&extractor->path);
}

static bool is_content(Str text)
{
	text = str_trim(text);
	return text.n && !str_eq(text, S("&nbsp;")) &&
	       !(text.n <= LOADING_LENGTH && str_case_starts(text, S("loading")));
}

static bool is_javascript(const Token *tag)
{
	Str type = str_trim(token_attribute(tag, S("type")));
	return tag->element == EL_SCRIPT &&
	       (!type.n || str_case_eq(type, S("module")) || str_ends(type, S("script")));
}

static bool is_link(const Token *tag)
{
	return tag->element == EL_FRAME || tag->element == EL_IFRAME ||
	       ((tag->element == EL_A || tag->element == EL_AREA) &&
		token_attribute(tag, S("href")).p);
}

/* Whether the page is empty until its scripts run: it has a script, but no link and no text. */
static bool is_script_shell(const Document *document)
{
	if (!document_is_html(document))
		return false;
	Tokenizer tokenizer = {.rest = document->text, .xml = document->syntax != SYNTAX_HTML};
	Element hidden = EL_UNKNOWN; /* the open element whose content does not count */
	bool script = false, content = false;
	for (const Token *token; !content && (token = token_next(&tokenizer));) {
		if (hidden) {
			hidden = token->kind == TOKEN_END && token->element == hidden ? EL_UNKNOWN
										      : hidden;
		} else if (token->kind == TOKEN_TEXT) {
			content = is_content(token->text);
		} else if (token->kind == TOKEN_START) {
			script |= is_javascript(token);
			content = is_link(token);
			if ((element_is(token->element, UNSEEN) || token->element == EL_NOSCRIPT) &&
			    !(token->self_closing && (tokenizer.xml || token->foreign)))
				hidden = token->element;
		}
	}
	tokenizer_free(&tokenizer);
	return script && !content;
}

/* Notes likely causes of a poor result, for swim's summary. */
static void add_notes(const Extractor *extractor, Page *page)
{
	if (!document_is_valid(&page->document))
		meta_add(&page->notes, "note", S("miscoded"));
	/* A shell may have a few links in its head or its noscript. */
	bool few_links = page->link_count < FEW_LINKS || (extractor->scan_flags & WANT_ASSETS);
	Str meta = page->record.field[F_META];
	if (few_links && !meta_has(meta, "rendered") && !meta_has(meta, "captured") &&
	    is_script_shell(&page->document))
		meta_add(&page->notes, "note", S("script-shell"));
}

static void finish(Extractor *extractor, Page *page, bool by_command)
{
	if (!page->fault)
		add_notes(extractor, page);
	if (page->fault)
		report("%.*s: %.*s; the page is left unprocessed", FMT(page->record.field[F_URL]),
		       FMT(page->why));
	else if (page->warning)
		report("%.*s: %s", FMT(page->record.field[F_URL]), page->warning);
	extractor->succeeded +=
		!page->fault && !str_contains(buf_str(&page->notes), S("note=command-failed"));
	extractor->commands_failed +=
		page->fault && by_command && !meta_has(page->record.field[F_META], "failed-before");
	page_close(page, &extractor->out);
}

static CommandStart start_command(Extractor *extractor, PageSlot *slot, Str handler)
{
	const Options *options = extractor->options;
	char *argv[] = {"/bin/sh", "-c", (char *)opt_text(options, OPT_EXEC), NULL};
	if (handler.n && !handler_name_check(handler)) {
		page_fail(&slot->page, "bad-handler", "%s", failure());
		return COMMAND_REFUSED;
	}
	if (handler.n) {
		extractor->path.n = 0;
		buf_printf(&extractor->path, "%s/%.*s", opt_text(options, OPT_HANDLERS),
			   FMT(handler));
		argv[0] = buf_cstr(&extractor->path);
		argv[1] = NULL;
	}
	return command_start(&slot->command, argv, &slot->page, opt_int(options, OPT_EXEC_TIME));
}

/* swim-render printed these links before the page, but a stored page comes without them. */
static void add_clicked_links(Page *page)
{
	Buf text = {0};
	Str meta = page->record.field[F_META];
	for (Str encoded; meta_next(&meta, "clicked", &encoded);) {
		Str rest = meta_decode(encoded, &text), url = str_cut(&rest, ' ');
		page_link(page, &(Link){.url = url, .meta = rest, .rel = "click"});
	}
	buf_free(&text);
}

static void read_rendering(Page *page)
{
	Str meta = page->record.field[F_META];
	if (meta_has(meta, "eval-error"))
		page_fail(page, "eval", "--eval failed: %.*s",
			  FMT(meta_text(meta, "eval-error", &page->scratch)));
	if (meta_is(meta, "stored", "1"))
		add_clicked_links(page);
}

/* Where no links are wanted, the scanner only finds the base URL, and few pages have one. */
static bool may_have_base(Str text)
{
	while (str_cut(&text, '<'), text.n)
		if (ascii_lower(text.p[0]) == 'b' && str_case_starts(text, S("base")))
			return true;
	return false;
}

static bool needs_command(Extractor *extractor, const Record *page)
{
	Str handler = record_value(page, F_HANDLER, &extractor->handler);
	return handler.n ? !rules_cover(&extractor->rules, page, handler)
			 : opt_has(extractor->options, OPT_EXEC);
}

static bool extract(Extractor *extractor, PageSlot *slot, Record record)
{
	bool has_command = needs_command(extractor, &record);
	Str handler = record_value(&record, F_HANDLER, &extractor->handler);
	bool has_rules = rules_cover(&extractor->rules, &record, handler);
	/* A sitemap is scanned even when there are rules, since it was fetched for its links. */
	bool scanned =
		(!has_command && (!has_rules || (extractor->rules.only_auto && !handler.n))) ||
		meta_is(record.field[F_META], "rel", "sitemap");
	if (has_command)
		record_parse(&record, shared_copy(&record, &slot->line));

	Page *page = &slot->page;
	page->document.default_charset = opt_str(extractor->options, OPT_CHARSET);
	page->url.keeps_route = page->resolved.keeps_route =
		opt_has(extractor->options, OPT_HASH_ROUTES) ||
		meta_has(record.field[F_META], "rendered");
	page_open(page, &record);
	if (page->document.charset && !charset_available(page->document.charset))
		page_fail(page, "no-converter", "%s", failure());
	if (meta_has(record.field[F_META], "rendered"))
		read_rendering(page);
	if (!page->fault &&
	    (scanned || extractor->scan_flags || may_have_base(page->document.text)))
		scan_page(page, extractor->scan_flags | (scanned ? WANT_LINKS : 0));
	rules_apply(&extractor->rules, page, handler);
	has_command &= !page->fault;
	CommandStart start =
		has_command ? start_command(extractor, slot, handler) : COMMAND_REFUSED;
	if (start == COMMAND_RUNNING)
		extractor->running++;
	else if (start == COMMAND_REFUSED)
		finish(extractor, page, has_command);
	return start != COMMAND_NO_RESOURCES;
}

bool extractor_must_wait(const Extractor *extractor, const Record *record)
{
	for (size_t i = 0; i < extractor->running; i++) {
		const Record *running = &extractor->slots.at[i]->page.record;
		if (str_eq(running->field[F_ID], record->field[F_ID]) &&
		    meta_has(running->field[F_META], "captured"))
			return true;
	}
	return false;
}

static bool take_here(Extractor *extractor, const Record *record)
{
	Str meta = record->field[F_META];
	if (record->kind == RECORD_PAGE && meta_has(meta, "file") &&
	    !meta_is(meta, "follow", "0") &&
	    (media_type_is_html(record->field[F_TYPE]) ||
	     str_eq(record->field[F_TYPE], S("text/css"))))
		report("%.*s: it is a large file, so its links are not read; raise --max-size",
		       FMT(record->field[F_URL]));
	if (record->kind != RECORD_PAGE || !status_ok(record->status) || meta_has(meta, "body") ||
	    meta_is(meta, "follow", "0") || meta_is(meta, "probe", "1") ||
	    meta_is(meta, "original", "1")) {
		buf_add(&extractor->out, record->line);
		buf_addc(&extractor->out, '\n');
		return true;
	}
	if (extractor->running == extractor->slots.n)
		PUSH(extractor->slots, mem_new(sizeof(PageSlot)));
	return extract(extractor, extractor->slots.at[extractor->running], *record);
}

/* A page for another thread. Rules keep what they find, so it has an extractor of its own. */
typedef struct {
	Extractor extractor;
	Buf line;
	Record record;
} Task;

static void do_task(void *argument)
{
	Task *task = argument;
	task->extractor.out.n = task->extractor.succeeded = 0;
	take_here(&task->extractor, &task->record);
}

static void clear_task(void *argument)
{
	Task *task = argument;
	extractor_free(&task->extractor);
	buf_free(&task->line);
}

bool extractor_collect(Extractor *extractor)
{
	const Task *task = extractor->workers ? workers_take(extractor->workers) : NULL;
	if (task) {
		buf_add(&extractor->out, buf_str(&task->extractor.out));
		extractor->succeeded += task->extractor.succeeded;
	}
	return task;
}

static void hand_over(Extractor *extractor, const Record *page)
{
	static const TaskKind kind = {sizeof(Task), do_task, clear_task};
	if (!extractor->workers)
		extractor->workers = workers_start(&kind, extractor->procs);
	Task *task;
	while (!(task = workers_vacancy(extractor->workers)))
		extractor_collect(extractor);
	if (!task->extractor.options)
		extractor_init(&task->extractor, extractor->options);
	record_parse(&task->record, buf_set(&task->line, page->line));
	workers_give(extractor->workers, shared_size(page));
}

bool extractor_take(Extractor *extractor, const Record *record)
{
	/* Links alone are found faster than a page is handed over. */
	if (record->kind == RECORD_PAGE && extractor->rules.list.n && extractor->procs > 1 &&
	    !needs_command(extractor, record)) {
		hand_over(extractor, record);
		return true;
	}
	while (extractor_collect(extractor))
		continue;
	return take_here(extractor, record);
}

int extractor_watch(const Extractor *extractor, struct pollfd *fds)
{
	Millis now = clock_steady(), wait = DAY;
	for (size_t i = 0; i < extractor->running; i++) {
		const Command *command = &extractor->slots.at[i]->command;
		*fds++ = (struct pollfd){.fd = command->output_fd, .events = POLLIN};
		*fds++ = (struct pollfd){.fd = command->error_fd, .events = POLLIN};
		wait = MIN(wait, MAX(command->deadline - now, 0));
	}
	return (int)wait;
}

static void read_output(Extractor *extractor, PageSlot *slot)
{
	Str doubtful = command_output_read(&slot->page, buf_str(&slot->command.output));
	if (doubtful.n && !extractor->warned_of_output) {
		report("%.*s: the command printed '%.*s', which is taken for a URL: stdout is for URLs, "
		       "links and items, and messages belong on stderr",
		       FMT(slot->page.record.field[F_URL]), FMT(doubtful));
		extractor->warned_of_output = true;
	}
}

/* A command such as jq is for the JSON that --capture keeps, and cannot read the page around it. */
static void excuse_failure(PageSlot *slot)
{
	Page *page = &slot->page;
	Str meta = page->record.field[F_META];
	if (str_eq(str_of(page->fault), S("exit")) && !slot->command.output.n &&
	    meta_has(meta, "captures")) {
		page->fault = NULL;
		meta_add(&page->notes, "note", S("command-failed"));
	}
}

void extractor_advance(Extractor *extractor)
{
	PageSlot **slots = extractor->slots.at;
	for (size_t i = extractor->running; i-- > 0;) {
		PageSlot *slot = slots[i];
		if (command_advance(&slot->command, &slot->page)) {
			excuse_failure(slot);
			read_output(extractor, slot);
			finish(extractor, &slot->page, true);
			slots[i] = slots[--extractor->running];
			slots[extractor->running] = slot;
		}
	}
}
