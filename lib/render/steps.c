#include "render/steps.h"

#include "base/error.h"
#include "base/json.h"
#include "render/option_file.h"

static const char wrap_eval_script[] =
#include "wrap_eval.js.inc"
	;

/* An empty page, opened when first needed, in which the browser parses selectors and scripts. */
typedef struct {
	DevTools *devtools;
	char *target, *session;
} BlankPage;

static char *await_text(DevTools *devtools, int id, const char *path)
{
	return str_dup(str_of(message_text(devtools_await(devtools, id, MINUTE), path)));
}

/* Returns the function's result, which lasts until the next call; or NULL if it throws. */
static const char *call(BlankPage *page, const char *function, Str argument)
{
	DevTools *devtools = page->devtools;
	if (!page->target) {
		int id = devtools_send(devtools, NULL, "Target.createTarget",
				       "{'url':'about:blank'}");
		page->target = await_text(devtools, id, "result.targetId");
		id = devtools_send(devtools, NULL, "Target.attachToTarget",
				   "{'targetId':%s,'flatten':true}", page->target);
		page->session = await_text(devtools, id, "result.sessionId");
	}
	Buf script = {0};
	buf_printf(&script, "(%s)(", function);
	json_add_string(&script, argument);
	buf_addc(&script, ')');
	int id = devtools_send(devtools, page->session, "Runtime.evaluate", "{'expression':%S}",
			       buf_str(&script));
	buf_free(&script);
	yajl_val answer = devtools_await(devtools, id, MINUTE);
	if (!message_part(answer, "result"))
		failure_set("the browser does not answer");
	else if (message_part(answer, "result.exceptionDetails"))
		failure_set("%.*s", FMT(message_exception(answer)));
	else
		return message_text(answer, "result.result.value");
	return NULL;
}

static bool check_selector(BlankPage *page, const Given *use)
{
	return call(page, "selector => void document.querySelector(selector)",
		    str_of(use->value)) ||
	       fail("--%s: the browser does not take '%s' for a CSS selector",
		    option_table[use->id].name, use->value);
}

static bool read_script(BlankPage *page, const char *value, Step *step)
{
	Buf file = {0};
	bool in_file = *value == '@', ok = !in_file || option_file_read(&file, value + 1);
	Str source = in_file ? buf_str(&file) : str_of(value);
	ok = ok && (str_trim(source).n || fail("the script is empty"));
	const char *script = ok ? call(page, wrap_eval_script, source) : NULL;
	if (script)
		step->script = str_dup(str_of(script));
	buf_free(&file);
	return script ||
	       fail("--eval%s%s: %s", in_file ? " " : "", in_file ? value : "", failure());
}

static bool add_step(Steps *steps, BlankPage *page, const Options *options, const Given *use,
		     bool waits)
{
	Step step = {.kind = use->id, .selector = "", .limit = 1, .waits = waits};
	bool ok = true;
	if (use->id == OPT_CLICK) {
		step.selector = use->value;
		step.limit = opt_int(options, OPT_CLICKS);
		ok = check_selector(page, use);
	} else if (use->id == OPT_EVAL) {
		ok = read_script(page, use->value, &step);
	} else {
		step.limit = opt_int(options, OPT_SCROLL);
	}
	if (step.limit)
		PUSH(*steps, step);
	return ok;
}

bool steps_read(Steps *steps, const Options *options, DevTools *devtools)
{
	BlankPage page = {.devtools = devtools};
	bool ok = true, waits = false;
	for (size_t i = 0; ok && i < options->given.n; i++) {
		const Given *use = &options->given.at[i];
		bool is_last = !options_next(options, use->id, use);
		if (use->id == OPT_WAIT_FOR && is_last)
			ok = waits = check_selector(&page, use);
		else if (use->id == OPT_CLICK || use->id == OPT_EVAL ||
			 (use->id == OPT_SCROLL && is_last))
			ok = add_step(steps, &page, options, use, waits);
	}
	if (page.target)
		devtools_send(devtools, NULL, "Target.closeTarget", "{'targetId':%s}", page.target);
	free(page.target);
	free(page.session);
	return ok;
}

void steps_free(Steps *steps)
{
	for (size_t i = 0; i < steps->n; i++)
		free(steps->at[i].script);
	free(steps->at);
}
