/* Lists of HTTP statuses as options spell them: "404,5xx,420-429". */
#ifndef SWIM_STATUS_H
#define SWIM_STATUS_H

#include "base/str.h"

bool status_list_check(Str list);
bool status_listed(Str list, int status);

static inline bool status_ok(int status)
{
	return status / 100 == 2;
}

/* The Fetch Standard's redirect statuses. */
static inline bool status_redirects(int status)
{
	return (status >= 301 && status <= 303) || status == 307 || status == 308;
}

/* Whether it says nothing lasting about the URL. 0 stands for no response. */
static inline bool status_temporary(int status)
{
	return status == 0 || status == 408 || status == 429 || status / 100 == 5;
}

/* Whether it turns the client away, as a firewall or a quota does, though the page may be there. */
static inline bool status_turns_away(int status)
{
	return status / 100 == 4 && status != 404 && status != 410 && !status_temporary(status);
}

#endif
