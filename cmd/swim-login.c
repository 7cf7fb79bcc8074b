/* swim-login: sends a site's login form as a browser would, and saves the cookies. */
#include "base/pattern.h"
#include "charset/charset.h"
#include "common/cli.h"
#include "html/tree.h"
#include "http/status.h"
#include "login/navigation.h"
#include "select/query.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
	Navigator navigator;
	FieldValues settings;
	Query form;     /* --form */
	Pattern expect; /* --expect */
} Login;

/* No message quotes an operand, which may be a password that was typed in the wrong place. */
static void read_arguments(Login *login, const Options *options)
{
	if (!options->operands.n || !opt_has(options, OPT_COOKIE_JAR))
		die_usage("give the URL of the login page, and a file for the cookies with -c");
	if (!url_parse_typed(&login->navigator.typed, str_of(options->operands.at[0])))
		die_usage("the first argument must be the URL of the login page: %s", failure());
	for (size_t i = 1; i < options->operands.n; i++) {
		Str value = str_of(options->operands.at[i]), name = str_cut(&value, '=');
		if (!name.n || !name.p[name.n])
			die_usage("argument %zu is not NAME=VALUE, as username=ann is", i + 1);
		PUSH(login->settings, (FieldValue){name, value});
	}
	if (opt_has(options, OPT_FORM) && !query_compile(&login->form, opt_str(options, OPT_FORM)))
		die_usage("--form: %s", failure());
	if (opt_has(options, OPT_EXPECT) &&
	    !pattern_compile(&login->expect, opt_text(options, OPT_EXPECT), 0))
		die_usage("--expect: %s", failure());
	if (!charset_named(opt_str(options, OPT_CHARSET)))
		die_usage("--charset: browsers know no encoding '%s'",
			  opt_text(options, OPT_CHARSET));
}

static const Form *selected_form(const Login *login, LoginPage *page)
{
	QueryResult result = {0};
	if (!query_run(&login->form, &page->queries, (Hit){0}, &result))
		die("--form: %s", failure());
	const Form *form =
		result.hits.n ? forms_find(&page->forms, tree_node(page->tree, result.hits.at[0]))
			      : NULL;
	query_result_free(&result);
	return form;
}

/* A login form may come with a 401 or 403, so the status matters only if there is no form. */
static const Form *find_form(const Login *login, LoginPage *page)
{
	bool selected = opt_has(login->navigator.options, OPT_FORM);
	const Form *form = !page->tree ? NULL
			   : selected  ? selected_form(login, page)
				       : forms_choose(&page->forms, &login->settings);
	if (!form && !status_ok(page->status))
		die("%s answered %d, with no login form%s", page->shown_url, page->status,
		    page->status == 401 ? "; for Basic authentication, give swim -u" : "");
	if (!form && selected)
		die("%s has no form that --form matches", page->shown_url);
	if (!form || (form->password && !control_attribute(form->password, "name").n))
		die("%s has no form with a named password field; if a script makes or sends it, "
		    "log in with a browser and give swim its cookies with -b",
		    page->shown_url);
	return form;
}

static void check_settings(const Form *form, const FieldValues *settings)
{
	Buf names = {0};
	for (size_t i = 0; i < form->controls.n; i++) {
		const xmlNode *control = form->controls.at[i];
		Str name = control_attribute(control, "name");
		if (name.n && !control_is(control, S("hidden password")))
			buf_printf(&names, " %.*s", FMT(name));
	}
	for (size_t i = 0; i < settings->n; i++) {
		Str name = settings->at[i].name;
		if (form->password && str_eq(name, control_attribute(form->password, "name")))
			die_usage(
				"%.*s is the password, which other users could read in a command line; "
				"put it in SWIM_PASSWORD, or leave it out and be asked",
				FMT(name));
		if (!form_control(form, name))
			report("the form has no field %.*s, which is sent all the same; its fields are:%s",
			       FMT(name), buf_cstr(&names));
	}
	buf_free(&names);
}

static Str read_password(void)
{
	Str password = str_of(getenv("SWIM_PASSWORD"));
	if (password.n)
		return password;
	int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
	if (terminal < 0)
		die_usage("put the password in SWIM_PASSWORD: there is no terminal to ask for it");
	close(terminal);
	if (!(password = str_of(getpass("Password: "))).n)
		die("no password was typed");
	return password;
}

static void send_form(Login *login, const LoginPage *page, const Form *form, LoginPage *answer)
{
	Submission submission = {0};
	must(submission_start(&submission, form, &login->settings, &page->url,
			      page->document.charset));
	check_form_target(&login->navigator, &page->url, &submission.url);
	Entries entries =
		entries_read(form, &login->settings, form->password ? read_password() : S(""),
			     submission.charset);
	submission_fill(&submission, &entries);
	navigate_by_form(&login->navigator, answer, &page->url, &submission);
	entries_free(&entries);
	submission_free(&submission);
}

static bool shows_expected(Login *login, const LoginPage *page)
{
	return login->expect.code &&
	       pattern_find(&login->expect, page->document.text, 0) == MATCH_FOUND;
}

static void check_answer(Login *login, const LoginPage *page, const Form *form,
			 const LoginPage *answer)
{
	/* Some sites have their login form on every page. Only --expect can tell success there. */
	bool proven = shows_expected(login, answer) && !shows_expected(login, page);
	for (size_t i = 0; !proven && i < answer->forms.n; i++)
		if (form_is_like(form, &answer->forms.at[i], &login->settings))
			die("the login failed: the form came back from %s; check the name and the password",
			    answer->shown_url);
	if (!status_ok(answer->status))
		die("the login failed: %s answered %d", answer->shown_url, answer->status);
	if (login->expect.code && !shows_expected(login, answer))
		die("the login failed: %s does not match --expect", answer->shown_url);
}

static Fetcher *open_fetcher(const Options *options, Buf *records)
{
	Fetcher *fetcher = fetcher_open(options, records);
	if (!fetcher)
		die_usage("%s", failure());
	must(fetcher_use_cookies(fetcher));
	return fetcher;
}

static void copy_cookies(const Fetcher *from, Fetcher *to)
{
	Buf lines = {0};
	fetcher_list_cookies(from, &lines);
	if (!lines.n)
		die("the login failed: the site set no cookie, so there is no session to keep");
	for (Str rest = buf_str(&lines); rest.n;)
		must(fetcher_add_cookie(to, str_cut(&rest, '\n')));
	buf_free(&lines);
}

int main(int argc, char **argv)
{
	Options *options =
		cli_start(LOGIN, argc, argv, "URL [NAME=VALUE...]",
			  "Send the login form at URL, and save the cookies in the -c file.");
	Login login = {.navigator.options = options};
	read_arguments(&login, options);

	/* The login starts without the jar, whose session would hide the form, and a failed one
	 * leaves it as it was. */
	Buf unused = {0};
	Fetcher *jar = open_fetcher(options, &unused);
	if (opt_is(options, OPT_COOKIE, opt_text(options, OPT_COOKIE_JAR)))
		options_remove(options, OPT_COOKIE);
	options_remove(options, OPT_COOKIE_JAR);
	login.navigator.fetcher = open_fetcher(options, &unused);

	LoginPage page = {0}, answer = {0};
	navigate_to_login(&login.navigator, &page);
	const Form *form = find_form(&login, &page);
	check_settings(form, &login.settings);
	send_form(&login, &page, form, &answer);
	check_answer(&login, &page, form, &answer);
	copy_cookies(login.navigator.fetcher, jar);
	must(fetcher_close(jar) && fetcher_close(login.navigator.fetcher));

	login_page_free(&page);
	login_page_free(&answer);
	url_free(&login.navigator.typed);
	free(login.settings.at);
	query_free(&login.form);
	pattern_free(&login.expect);
	buf_free(&unused);
	return EXIT_SUCCESS;
}
