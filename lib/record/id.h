/* Inside libstate: what an ID says. It is written TOKEN-REQUEST-ATTEMPT. */
#ifndef SWIM_TICKET_H
#define SWIM_TICKET_H

#include "base/buf.h"

typedef struct {
	Str token; /* the run's, which is random, so that it names the database too */
	int64_t request, attempt;
} Ticket;

static inline bool ticket_read(Ticket *ticket, Str id)
{
	ticket->token = str_cut(&id, '-');
	return str_to_int(str_cut(&id, '-'), &ticket->request) && str_to_int(id, &ticket->attempt);
}

/* Appends it as the next field of a record. */
static inline void ticket_add(Buf *out, Ticket ticket)
{
	buf_addc(out, '\t');
	buf_add(out, ticket.token);
	buf_addc(out, '-');
	buf_add_int(out, ticket.request);
	buf_addc(out, '-');
	buf_add_int(out, ticket.attempt);
}

#endif
