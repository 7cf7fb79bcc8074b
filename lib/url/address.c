#include "url/address.h"

#include "base/mem.h"

#include <arpa/inet.h>

typedef struct {
	uint8_t bytes[16];
	int bits;
} Prefix;

/* What IANA's special-purpose registries list as not globally reachable, and multicast. */
static const Prefix special_ipv4[] = {
	{{0}, 8},             /* this network */
	{{10}, 8},            /* private */
	{{100, 64}, 10},      /* shared by carriers */
	{{127}, 8},           /* loopback */
	{{169, 254}, 16},     /* link-local */
	{{172, 16}, 12},      /* private */
	{{192, 0, 0}, 24},    /* protocol assignments */
	{{192, 0, 2}, 24},    /* documentation */
	{{192, 88, 99}, 24},  /* 6to4 relays */
	{{192, 168}, 16},     /* private */
	{{198, 18}, 15},      /* benchmarks */
	{{198, 51, 100}, 24}, /* documentation */
	{{203, 0, 113}, 24},  /* documentation */
	{{224}, 3},           /* multicast, reserved and broadcast */
};
static const Prefix special_ipv6[] = {
	{{0x20, 0x01}, 23},             /* protocol assignments, with Teredo */
	{{0x20, 0x01, 0x0D, 0xB8}, 32}, /* documentation */
	{{0x3F, 0xFF}, 20},             /* documentation */
};
static const Prefix global_unicast = {{0x20}, 3};

/* IPv6 addresses in which an IPv4 address follows the prefix. */
static const Prefix wrappings[] = {
	{{[10] = 0xFF, 0xFF}, 96},      /* mapped */
	{{0x00, 0x64, 0xFF, 0x9B}, 96}, /* NAT64 */
	{{0x20, 0x02}, 16},             /* 6to4 */
};

/* The first of the prefixes that the address has, or NULL. */
static const Prefix *find_prefix(const uint8_t *address, const Prefix *prefixes, size_t count)
{
	for (const Prefix *prefix = prefixes; prefix < prefixes + count; prefix++) {
		int whole = prefix->bits / 8, spare = 8 - prefix->bits % 8;
		if (memcmp(address, prefix->bytes, (size_t)whole) == 0 &&
		    address[whole] >> spare == prefix->bytes[whole] >> spare)
			return prefix;
	}
	return NULL;
}

static bool ipv4_is_public(const uint8_t *address)
{
	return !find_prefix(address, special_ipv4, COUNT(special_ipv4));
}

static bool ipv6_is_public(const uint8_t *address)
{
	const Prefix *wrapping = find_prefix(address, wrappings, COUNT(wrappings));
	if (wrapping)
		return ipv4_is_public(address + wrapping->bits / 8);
	return find_prefix(address, &global_unicast, 1) &&
	       !find_prefix(address, special_ipv6, COUNT(special_ipv6));
}

bool address_is_public(const struct sockaddr *address)
{
	if (address->sa_family == AF_INET)
		return ipv4_is_public(
			(const uint8_t *)&((const struct sockaddr_in *)address)->sin_addr);
	return address->sa_family == AF_INET6 &&
	       ipv6_is_public(((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr);
}

/* Reads a host that is written as an address, mapping IPv4 into IPv6. */
static bool read_address(Str host, struct in6_addr *address)
{
	char text[INET6_ADDRSTRLEN];
	bool bracketed = str_starts(host, S("[")) && str_ends(host, S("]"));
	if (!host.n || host.n >= sizeof text)
		return false;
	*(char *)mempcpy(text, host.p, host.n - bracketed) = '\0';
	*address = (struct in6_addr){.s6_addr = {[10] = 0xFF, 0xFF}};
	return bracketed ? inet_pton(AF_INET6, text + 1, address) == 1
			 : inet_pton(AF_INET, text, address->s6_addr + 12) == 1;
}

bool host_is_loopback(Str host)
{
	struct in6_addr address;
	if (read_address(host, &address))
		return IN6_IS_ADDR_LOOPBACK(&address) ||
		       (IN6_IS_ADDR_V4MAPPED(&address) && address.s6_addr[12] == 127);
	host.n -= str_ends(host, S("."));
	return str_eq(host, S("localhost")) || str_ends(host, S(".localhost"));
}

bool host_is_private(Str host)
{
	struct in6_addr address;
	return read_address(host, &address) ? !ipv6_is_public(address.s6_addr)
					    : host_is_loopback(host);
}
