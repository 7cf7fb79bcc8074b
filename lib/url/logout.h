/* Recognises the links that end a session, so that a crawl with cookies can leave them alone. */
#ifndef SWIM_LOGOUT_H
#define SWIM_LOGOUT_H

#include "base/str.h"

/* Longer text is taken for a sentence, not for the label of a link. */
enum { LOGOUT_TEXT_LIMIT = 120 };

/* Whether a link's text, title or label is such as "Log out", "Abmelden" or "Sign out (ann)". */
bool text_logs_out(Str text);
/* A quick look at the first letters of text or markup: false if it cannot log out. */
bool text_may_log_out(Str start);

/* Whether a path with its query, as url_target gives it, is such as /sign_out/ or /?do=logout. */
bool target_logs_out(Str target);

#endif
