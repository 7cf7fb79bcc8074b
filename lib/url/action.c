#include "url/action.h"

/* What a name of a query, or the value of one of VERB_NAMES, is or begins with. */
#define ACTIONS                                                                                    \
	"edit delete remove trash reply vote upvote downvote like unlike rate flag add "           \
	"subscribe unsubscribe watch unwatch revert rollback restore undo purge lock unlock"
#define VERB_NAMES "do action act a op cmd command mode task veaction"
#define PREFIXES "addto replyto removefrom removeitem"

/* addToCart, add-to-cart and add_to_cart begin with an action, but edition and address do not. */
static bool is_action(Str word)
{
	for (Str actions = S(ACTIONS " " PREFIXES); actions.n;) {
		Str action = str_cut(&actions, ' ');
		if (!str_case_starts(word, action))
			continue;
		Str rest = str_from(word, action.n);
		if (!rest.n || rest.p[0] < 'a' || rest.p[0] > 'z' ||
		    str_listed(S(PREFIXES), ' ', action))
			return true;
	}
	return false;
}

bool link_names_action(Str link)
{
	str_cut(&link, '?');
	for (Str query = str_cut(&link, '#'); query.n;) {
		Str value = str_cut(&query, '&'), name = str_cut(&value, '=');
		if (is_action(str_listed(S(VERB_NAMES), ' ', name) ? value : name))
			return true;
	}
	return false;
}
