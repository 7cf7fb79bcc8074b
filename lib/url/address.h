/* Which hosts are this machine, and which addresses are on the public internet. */
#ifndef SWIM_ADDRESS_H
#define SWIM_ADDRESS_H

#include "base/str.h"

#include <sys/socket.h>

/* For a host as url_host gives it, with no lookup: localhost, *.localhost, 127/8 and ::1. */
bool host_is_loopback(Str host);
/* Likewise: loopback, or written as an address that is not public. */
bool host_is_private(Str host);
/* False for loopback, private, link-local and other special addresses, in any IPv6 wrapping. */
bool address_is_public(const struct sockaddr *address);

#endif
