/* Finds the links that are broken or could not be checked, and the pages that hold them. */
#ifndef SWIM_LINK_CHECK_H
#define SWIM_LINK_CHECK_H

#include "common/link_check/bad_links.h"
#include "common/link_check/link_map.h"
#include "common/link_check/meter.h"

/* Set the first three and zero the rest. */
typedef struct {
	bool anchors;    /* also check fragments */
	bool texts;      /* find the text of each bad link */
	bool every_page; /* set each Target.linked_by, even if there is nothing wrong to look for */
	BadLinks bad;    /* sorted; the caller frees them */
	int64_t unread;  /* pages whose fragments are unknown, for want of their bodies */
} LinkCheck;

void link_check_run(LinkCheck *check, LinkMap *map, Rows *rows, Meter *meter);

#endif
