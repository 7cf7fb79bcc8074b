#include "check.h"

#include "url/logout.h"

static void check_each(bool (*logs_out)(Str), Str list, bool expected)
{
	while (list.n) {
		Str each = str_cut(&list, '|');
		if (!CHECK(logs_out(each) == expected))
			printf("# %.*s\n", FMT(each));
	}
}

static void labels_that_log_out_are_known_in_many_languages(void)
{
	check_each(
		text_logs_out,
		S("Log out|LOGOUT| Sign\n Out |[Log-off]|→ Logout|Log out (ann)|Logout [ ann ]|"
		  "Sign out ann@example.org|Click here to log out.|exit_to_app Log out|Abmelden|"
		  "Se déconnecter|DÉCONNEXION|Cerrar sesión|Выйти|Çıkış yap|ログアウト|退出|로그아웃"),
		true);
}

static void text_about_logging_out_does_not_log_out(void)
{
	check_each(text_logs_out,
		   S("|Log in|Log|How to log out of X|Logout problems|logout()|LogoutView|Blog out|"
		     "Click here|now|Sign outside|3. Logout|Выход из положения|ann@logout"),
		   false);
}

static void paths_and_queries_that_log_out_are_known(void)
{
	check_each(
		target_logs_out,
		S("/logout|/users/sign_out/|/Account/LogOff|/logout.php?sid=1|/logout;jsessionid=1|"
		  "/doku.php?id=start&do=logout&sectok=1|/wp-login.php?action=logout&_wpnonce=1|"
		  "/ucp.php?mode=logout|/?logout|/?logout=1|/?q=user/logout|/?r=site%2Flogout|"
		  "/index.php?title=Special:UserLogout|/?task=user.logout|/logout/5f3a9c|"
		  "/my-account/customer-logout/|/d%C3%A9connexion|/abmelden"),
		true);
}

static void pages_about_logging_out_do_not_log_out(void)
{
	check_each(
		target_logs_out,
		S("/|/login|/blog/how-to-logout-of-x|/logout-problems|/catalogout|/search?q=logout|"
		  "/login?next=/logout|/?logout=0|/logout.png|/docs/logout/examples|/salir|/do|"
		  "/login?loggedout=true"),
		false);
}

int main(void)
{
	RUN(labels_that_log_out_are_known_in_many_languages);
	RUN(text_about_logging_out_does_not_log_out);
	RUN(paths_and_queries_that_log_out_are_known);
	RUN(pages_about_logging_out_do_not_log_out);
	return check_done();
}
