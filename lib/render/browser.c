#include "render/browser.h"

#include "base/error.h"
#include "render/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define START_TIMEOUT MINUTE
/* The browser reads commands from descriptor 3 and answers on 4. */
enum { COMMANDS_FD = 3, ANSWERS_FD };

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

static Words arguments_for(const char *program, const Options *options, const char *folder)
{
	Words words = {0};
	words_add(&words, "%s", program);
	for (size_t i = 0; i < COUNT(switches); i++)
		words_add(&words, "%s", switches[i]);
	words_add(&words, "--user-data-dir=%s", folder);
	if (opt_has(options, OPT_USER_AGENT))
		words_add(&words, "--user-agent=%s", opt_text(options, OPT_USER_AGENT));
	/* Images and fonts that are wanted must load wherever they are on the page. */
	if (opt_has(options, OPT_SCREENSHOTS) || opt_has(options, OPT_CAPTURE))
		words_add(&words, "--blink-settings=lazyLoadEnabled=false");
	else
		words_add(&words, "--disable-remote-fonts");
	if (opt_has(options, OPT_SCREENSHOTS))
		words_add(&words, "--hide-scrollbars");
	if (opt_has(options, OPT_NO_SANDBOX))
		words_add(&words, "--no-sandbox");
	return words;
}

static Words environment_for(const char *folder)
{
	Words words = {0};
	words_add(&words, "HOME=%s", folder);
	words_add(&words, "TMPDIR=%s", folder);
	for (char **pair = environ; *pair; pair++) {
		Str rest = str_of(*pair), name = str_cut(&rest, '=');
		for (size_t i = 0; i < COUNT(passed_variables); i++)
			if (str_eq(name, str_of(passed_variables[i])))
				words_add(&words, "%s", *pair);
	}
	return words;
}

/* Starts the browser that --browser names, or else the first that is installed. Returns an errno.
 */
static int launch(Browser *browser, const Options *options, int talk, int errors)
{
	const char *usual[] = {"chromium-headless-shell", "chromium",      "chromium-browser",
			       "chrome-headless-shell",   "google-chrome", "google-chrome-stable"};
	const char *chosen = opt_text(options, OPT_BROWSER), *folder = browser->profile.path;
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC), error = ENOENT;
	int fds[] = {nothing, nothing, errors, [COMMANDS_FD] = talk, [ANSWERS_FD] = talk};
	Words environment = environment_for(folder);
	/* Its orphans become our children, so that kill_browser can wait for the last of them. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	for (size_t i = 0; error && i < (chosen ? 1 : COUNT(usual)); i++) {
		Words arguments = arguments_for(chosen ? chosen : usual[i], options, folder);
		error = child_start(&browser->child,
				    &(Launch){arguments.at, environment.at, fds, COUNT(fds),
					      .own_group = true, .prepare = confine_self});
		words_free(&arguments);
	}
	words_free(&environment);
	close(nothing);
	return error;
}

/* Returns the pipe that has the browser's stderr, or -1. */
static int spawn(Browser *browser, const Options *options)
{
	int talk[2], errors[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, talk) != 0 ||
	    pipe2(errors, O_CLOEXEC | O_NONBLOCK) != 0) {
		failure_set("cannot start the browser: %s", strerror(errno));
		return -1;
	}
	int error = launch(browser, options, talk[1], errors[1]);
	close(talk[1]);
	close(errors[1]);
	if (error) {
		const char *chosen = opt_text(options, OPT_BROWSER);
		failure_set(
			"cannot run %s: %s; install the package chromium-headless-shell, or name a "
			"Chromium with --browser",
			chosen ? chosen : "a browser", strerror(error));
		close(talk[0]);
		close(errors[0]);
		return -1;
	}
	fcntl(talk[0], F_SETFL, O_NONBLOCK);
	browser->devtools = (DevTools){.fd = talk[0]};
	return errors[0];
}

static void kill_browser(Browser *browser)
{
	pid_t group = browser->child.pid;
	child_end(&browser->child);
	devtools_close(&browser->devtools);
	while (waitpid(-group, NULL, 0) > 0 || errno == EINTR)
		continue;
}

static void explain_failure(const Options *options, int errors)
{
	char bytes[4096];
	ssize_t count = read(errors, bytes, sizeof bytes);
	Str said = str_trim((Str){bytes, (size_t)MAX(count, 0)});
	if (str_contains(said, S("snap")) || str_contains(said, S("root or suid")))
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
	int errors = temporary_folder_create(&browser->profile, "swim-browser")
			     ? spawn(browser, options)
			     : -1;
	if (errors >= 0) {
		int id = devtools_send(&browser->devtools, NULL, "Browser.getVersion", "{}");
		if (!devtools_await(&browser->devtools, id, START_TIMEOUT)) {
			kill_browser(browser);
			explain_failure(options, errors);
		}
		close(errors);
	}
	if (!browser->child.pid)
		temporary_folder_remove(&browser->profile);
	return browser->child.pid;
}

void browser_stop(Browser *browser)
{
	if (browser->child.pid)
		kill_browser(browser);
	temporary_folder_remove(&browser->profile);
}
