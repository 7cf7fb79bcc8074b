#include "url/logout.h"

#include "base/utf8.h"
#include "url/percent.h"

#include <pthread.h>

/* Phrases are spelled as `fold` leaves them, and spaces separate them. */
#define PHRASES                                                                                                                                       \
	"logout logoff logmeout signout signoff signmeout endsession "                                                                                \
	"abmelden ausloggen afmelden uitloggen loguit logud loggut loggaut kirjauduulos "                                                             \
	"déconnexion deconnexion sedéconnecter sedeconnecter medéconnecter déconnecter "                                                          \
	"deconnecter cerrarsesión cerrarsesion cerrarlasesión desconectar desconectarse "                                                           \
	"encerrarsessão terminarsessão disconnetti disconnettiti deconectare "                                                                      \
	"wyloguj wylogujsię odhlásit odhlásitse odhlásiť odhlásiťsa odjava kijelentkezés "                                                    \
	"çıkışyap oturumukapat αποσύνδεση выйти выйтиизаккаунта вийти đăngxuất התנתק התנתקות " \
	"تسجيلالخروج ออกจากระบบ ログアウト サインアウト 로그아웃 退出登录 登出 注销 註銷 "
/* These also mean "exit". As a link's whole text they log out; in a URL they may be anything. */
#define EXITS "salir sair esci выход вихід çıkış keluar خروج 退出 "
/* What may stand around a phrase. The last ones are the names that icon fonts draw. */
#define FILLERS "clickhereto click now here please exittoapp powersettingsnew "

/* The query parameters that name what a script is to do. */
#define VERBS                                                                                      \
	"do action act a op cmd mode task page view module controller method event r q route title"

enum { OPENING_SIZE = 4 };

/* Lower case for Latin-1, Greek and Cyrillic, and for the few other capitals in the phrases. */
static uint32_t lower(uint32_t c)
{
	if ((c >= 0xC0 && c <= 0xDE) || (c >= 0x391 && c <= 0x3A9) || (c >= 0x410 && c <= 0x42F))
		return c + 0x20;
	return c == 0x406 ? 0x456 : c == 0x110 || c == 0x118 || c == 0x15E ? c + 1 : c;
}

/* False for spaces, punctuation, arrows, emoji and the private characters of icon fonts. */
static bool is_word_character(uint32_t c)
{
	if (c < 0x80)
		return ascii_letter((char)c) || ascii_digit((char)c);
	return c >= 0xC0 && c != 0xD7 && (c < 0x2000 || c > 0x303F) && c < 0xE000;
}

/* Takes a character from `text`, and appends it in lower case if it is a letter or a digit. */
static inline void fold_character(Buf *out, Str *text)
{
	uint32_t c = (unsigned char)text->p[0];
	size_t length = c < 0x80 ? 1 : utf8_decode(*text, &c);
	if (c < 0x80 && is_word_character(c))
		buf_addc(out, ascii_lower((char)c));
	else if (length && is_word_character(c))
		utf8_add(out, lower(c));
	*text = str_from(*text, MAX(length, 1));
}

static void fold(Buf *out, Str text)
{
	while (text.n)
		fold_character(out, &text);
}

/* Removes the longest of `phrases` that starts `text`, and returns whether there was one. */
static bool take_phrase(Str *text, Str phrases)
{
	size_t longest = 0;
	while (phrases.n) {
		Str phrase = str_cut(&phrases, ' ');
		if (phrase.n > longest && str_starts(*text, phrase))
			longest = phrase.n;
	}
	*text = str_from(*text, longest);
	return longest;
}

/* "Log out (ann)" and "Sign out ann@example.org" name the user. */
static Str without_user(Str text)
{
	size_t end = str_find(text, '@');
	while (end && end < text.n && !ascii_space(text.p[end]))
		end--;
	for (size_t i = 1; i + 1 < end; i++)
		if (text.p[i] == '(' || text.p[i] == '[')
			end = i;
	return str_upto(text, end);
}

bool text_logs_out(Str text)
{
	text = str_trim(text);
	if (text.n > LOGOUT_TEXT_LIMIT || !text_may_log_out(text) || str_ends(text, S("()")))
		return false;
	Buf folded = {0};
	fold(&folded, without_user(text));
	Str rest = buf_str(&folded);
	bool found = false;
	do
		while (take_phrase(&rest, S(PHRASES EXITS)))
			found = true;
	while (take_phrase(&rest, S(FILLERS)));
	buf_free(&folded);
	return found && !rest.n;
}

/* A bit set of the hashed first bytes of each phrase and filler, to reject most text quickly. */
static uint8_t openings[1 << 13];

static uint32_t opening_hash(const char bytes[OPENING_SIZE])
{
	uint32_t word;
	memcpy(&word, bytes, sizeof word);
	return word * 2654435761U >> 16;
}

static void list_openings(void)
{
	for (Str rest = S(PHRASES EXITS FILLERS); rest.n;) {
		uint32_t hash = opening_hash(str_cut(&rest, ' ').p);
		openings[hash / 8] |= 1U << hash % 8;
	}
}

bool text_may_log_out(Str start)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	char bytes[2 * OPENING_SIZE];
	Buf folded = {bytes, 0, sizeof bytes}; /* too roomy to grow */
	while (folded.n < OPENING_SIZE) {
		if (!start.n || start.p[0] == '&' || start.p[0] == '<')
			return start.n;
		fold_character(&folded, &start);
	}
	pthread_once(&once, list_openings);
	uint32_t hash = opening_hash(bytes);
	return openings[hash / 8] >> hash % 8 & 1;
}

/* Whether a name in a URL is such as logout, sign_out, do-logout, userLogout or logout.php. */
static bool name_logs_out(Str name)
{
	Buf decoded = {0}, folded = {0};
	percent_decode(&decoded, name);
	name = buf_str(&decoded);
	for (Str script =
		     S(".php .asp .aspx .jsp .do .action .cgi .pl .cfm .htm .html .xhtml .json");
	     script.n;) {
		Str extension = str_cut(&script, ' ');
		name.n -= str_ends(name, extension) ? extension.n : 0;
	}
	/* What follows a namespace counts: Special:UserLogout, user.logout. */
	for (size_t i = name.n; i-- > 0;)
		if (name.p[i] == ':' || name.p[i] == '.') {
			name = str_from(name, i + 1);
			break;
		}
	fold(&folded, name);
	Str rest = buf_str(&folded);
	take_phrase(&rest, S("do user account customer member auth sso wp my"));
	bool found = take_phrase(&rest, S(PHRASES));
	take_phrase(&rest, S("user all now"));
	buf_free(&decoded);
	buf_free(&folded);
	return found && !rest.n;
}

/* The action is the last segment, or one that only a token follows: /logout/5f3a9c. */
static bool path_logs_out(Str path)
{
	bool found = false;
	while (path.n) {
		Str segment = str_cut(&path, '/');
		segment = str_cut(&segment, ';');
		bool has_digit = false;
		for (size_t i = 0; i < segment.n; i++)
			has_digit |= ascii_digit(segment.p[i]);
		if (segment.n)
			found = name_logs_out(segment) || (found && has_digit);
	}
	return found;
}

bool target_logs_out(Str target)
{
	bool found = path_logs_out(str_cut(&target, '?'));
	Buf decoded = {0};
	while (!found && target.n) {
		Str value = str_cut(&target, '&'), name = str_cut(&value, '=');
		decoded.n = 0;
		percent_decode(&decoded, value);
		bool is_verb = false;
		for (Str verbs = S(VERBS); verbs.n && !is_verb;)
			is_verb = str_case_eq(str_cut(&verbs, ' '), name);
		/* q=user/logout is Drupal's route, but q=logout is a search. */
		if (str_eq(name, S("q")) && !str_contains(buf_str(&decoded), S("/")))
			continue;
		found = is_verb ? path_logs_out(buf_str(&decoded))
				: path_logs_out(name) && !str_listed(S("0 false no"), ' ', value);
	}
	buf_free(&decoded);
	return found;
}
