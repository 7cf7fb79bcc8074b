#include "render/browser.h"

#include "base/error.h"
#include "render/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define START_TIMEOUT MINUTE
/* The browser reads commands from descriptor 3 and answers on 4. */
enum { COMMANDS_FD = 3, ANSWERS_FD, LIFELINE_FD, NOT_FOUND = 127 };

static const char *const switches[] = {
	"--headless",
	"--remote-debugging-pipe",
	"--log-level=2",
	"--no-first-run",
	"--disable-crash-reporter",
	"--disable-dev-shm-usage",
	"--disable-extensions",
	"--disable-gpu",
	"--mute-audio",
	/* A lookup could leave by a local socket, which confine.c allows. */
	"--host-resolver-rules=MAP * ~NOTFOUND",
	"--disable-background-networking",
	"--disable-component-update",
	"--no-proxy-server",
	"--block-new-web-contents",
	/* A page and all its frames stay in the tab's one process, under one clock. */
	"--disable-site-isolation-trials",
	("--disable-features=IsolateSandboxedIframes,BackForwardCache,RenderDocument,"
	 "ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess,PaintHolding,"
	 /* The full Chromium would start a process for the address bar of each window. */
	 "WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
	"--enable-features=NetworkServiceInProcess2", /* a process less */
	"--disable-ipc-flooding-protection",
	"--js-flags=--max-old-space-size=1024",
};

/* All else in the environment may be a secret. */
static const char *const passed_variables[] = {
	"PATH",           "LANG", "LANGUAGE", "LC_ALL", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_FILE",
	"FONTCONFIG_PATH"};

typedef ARRAY(char *) Words;

static void add_word(Words *words, const char *start, const char *end)
{
	Buf word = {0};
	buf_printf(&word, "%s%s", start, end);
	PUSH(*words, buf_cstr(&word));
}

static Words arguments_for(const Options *options, const char *folder)
{
	Words words = {0};
	PUSH(words, NULL); /* the program */
	for (size_t i = 0; i < COUNT(switches); i++)
		add_word(&words, switches[i], "");
	add_word(&words, "--user-data-dir=", folder);
	if (opt_has(options, OPT_USER_AGENT))
		add_word(&words, "--user-agent=", opt_text(options, OPT_USER_AGENT));
	/* Images and fonts that are wanted must load wherever they are on the page. */
	if (opt_has(options, OPT_SCREENSHOTS) || opt_has(options, OPT_CAPTURE))
		add_word(&words, "--blink-settings=lazyLoadEnabled=false", "");
	else
		add_word(&words, "--disable-remote-fonts", "");
	if (opt_has(options, OPT_SCREENSHOTS))
		add_word(&words, "--hide-scrollbars", "");
	if (opt_has(options, OPT_NO_SANDBOX))
		add_word(&words, "--no-sandbox", "");
	PUSH(words, NULL);
	return words;
}

static Words environment_for(const char *folder)
{
	Words words = {0};
	add_word(&words, "HOME=", folder);
	add_word(&words, "TMPDIR=", folder);
	for (char **pair = environ; *pair; pair++) {
		Str rest = str_of(*pair), name = str_cut(&rest, '=');
		for (size_t i = 0; i < COUNT(passed_variables); i++)
			if (str_eq(name, str_of(passed_variables[i])))
				add_word(&words, *pair, "");
	}
	PUSH(words, NULL);
	return words;
}

static void free_words(Words *words)
{
	for (size_t i = 0; i < words->n; i++)
		free(words->at[i]);
	free(words->at);
}

/* In the child: gives the browser these descriptors as 0, 1, 2 and so on, and no others. */
static void arrange_descriptors(int *fds, int count)
{
	for (int i = 0; i < count; i++)
		fds[i] = fcntl(fds[i], F_DUPFD, count);
	for (int i = 0; i < count; i++)
		dup2(fds[i], i);
	/* Not every C library has closefrom, nor every kernel close_range. */
	if (syscall(SYS_close_range, count, ~0U, 0) != 0)
		for (long fd = sysconf(_SC_OPEN_MAX); fd-- > count;)
			close((int)fd);
}

/* In the child. Returns the exit status if no browser can be run. */
static int exec_browser(const char *chosen, char **arguments, char **environment)
{
	const char *usual[] = {"chromium-headless-shell", "chromium",      "chromium-browser",
			       "chrome-headless-shell",   "google-chrome", "google-chrome-stable"};
	bool confined = confine_self(LIFELINE_FD);
	for (size_t i = 0; confined && i < (chosen ? 1 : COUNT(usual)); i++) {
		arguments[0] = (char *)(chosen ? chosen : usual[i]);
		execvpe(arguments[0], arguments, environment);
	}
	Str cause = str_of(strerror(errno));
	return write(STDERR_FILENO, cause.p, cause.n) > 0 && confined ? NOT_FOUND : EXIT_FAILURE;
}

/* Returns the pipe that has the browser's stderr, or -1. */
static int spawn(Browser *browser, const Options *options)
{
	int talk[2], lifeline[2], errors[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, talk) != 0 ||
	    pipe2(lifeline, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC | O_NONBLOCK) != 0)
		return -1;
	Words arguments = arguments_for(options, browser->profile.path);
	Words environment = environment_for(browser->profile.path);
	/* Its orphans become our children, so that kill_browser can wait for the last of them. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	pid_t pid = fork();
	if (pid == 0) {
		int nothing = open("/dev/null", O_RDWR);
		int fds[] = {nothing,
			     nothing,
			     errors[1],
			     [COMMANDS_FD] = talk[1],
			     [ANSWERS_FD] = talk[1],
			     [LIFELINE_FD] = lifeline[0]};
		arrange_descriptors(fds, COUNT(fds));
		_exit(exec_browser(opt_text(options, OPT_BROWSER), arguments.at, environment.at));
	}
	free_words(&arguments);
	free_words(&environment);
	close(talk[1]);
	close(lifeline[0]);
	close(errors[1]);
	if (pid < 0)
		return -1;
	fcntl(talk[0], F_SETFL, O_NONBLOCK);
	browser->pid = pid;
	browser->lifeline = lifeline[1];
	browser->devtools = (DevTools){.fd = talk[0]};
	return errors[0];
}

/* Returns its wait status. */
static int kill_browser(Browser *browser)
{
	int status = 0;
	kill(-browser->pid, SIGKILL);
	close(browser->lifeline);
	devtools_close(&browser->devtools);
	while (waitpid(browser->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	while (waitpid(-browser->pid, NULL, 0) > 0 || errno == EINTR)
		continue;
	browser->pid = 0;
	return status;
}

static void explain_failure(const Options *options, int status, int errors)
{
	char bytes[4096];
	ssize_t count = read(errors, bytes, sizeof bytes);
	Str said = str_trim((Str){bytes, (size_t)MAX(count, 0)});
	const char *chosen = opt_text(options, OPT_BROWSER);
	if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND)
		failure_set(
			"cannot run %s: %.*s; install the package chromium-headless-shell, or name a "
			"Chromium with --browser",
			chosen ? chosen : "a browser", FMT(said));
	else if (str_contains(said, S("snap")) || str_contains(said, S("root or suid")))
		failure_set(
			"the browser is a snap, which cannot start when it is denied the network; "
			"name a Chromium or Chrome that is not a snap with --browser. It said: %.*s",
			FMT(str_upto(said, 200)));
	else if (opt_has(options, OPT_NO_SANDBOX) || !str_contains(said, S("sandbox")))
		failure_set("the browser did not start%s%.*s", said.n ? ": " : "",
			    FMT(str_upto(said, 400)));
	else if (geteuid() == 0)
		failure_set("the browser has no sandbox as root; run as another user, or give "
			    "--no-sandbox if you trust the pages");
	else
		failure_set(
			"the browser cannot make its sandbox; allow it user namespaces, or give "
			"--no-sandbox if you trust the pages");
}

bool browser_start(Browser *browser, const Options *options)
{
	if (!profile_create(&browser->profile))
		return false;
	int errors = spawn(browser, options);
	if (errors < 0) {
		failure_set("cannot start the browser: %s", strerror(errno));
	} else {
		int id = devtools_send(&browser->devtools, NULL, "Browser.getVersion", "{}");
		if (!devtools_await(&browser->devtools, id, START_TIMEOUT))
			explain_failure(options, kill_browser(browser), errors);
		close(errors);
	}
	if (!browser->pid)
		profile_remove(&browser->profile);
	return browser->pid;
}

void browser_stop(Browser *browser)
{
	if (browser->pid)
		kill_browser(browser);
	profile_remove(&browser->profile);
}
