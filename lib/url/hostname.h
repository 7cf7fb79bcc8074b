/* Hosts, parsed as section 3.5 of the WHATWG URL Standard says. */
#ifndef SWIM_HOSTNAME_H
#define SWIM_HOSTNAME_H

#include "base/buf.h"

/* Appends a name in lower-case ASCII, or an address in its one canonical form. */
bool host_parse(Buf *out, Str input);

#endif
