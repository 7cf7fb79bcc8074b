/* These addresses are only classified: nothing connects to them. */
#include "check.h"

#include "url/address.h"

#include <arpa/inet.h>

static void check_hosts(Str hosts, bool loopback, bool private)
{
	while (hosts.n) {
		Str host = str_cut(&hosts, ' ');
		if (!CHECK(host_is_loopback(host) == loopback && host_is_private(host) == private))
			printf("# %.*s\n", FMT(host));
	}
}

static void this_machine_is_loopback(void)
{
	check_hosts(
		S("localhost localhost. a.localhost 127.0.0.1 127.255.0.9 [::1] [::ffff:7f00:1]"),
		true, true);
}

static void special_ranges_are_private_to_their_edges(void)
{
	check_hosts(S("0.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 169.254.0.1 172.16.0.0 "
		      "172.31.255.255 192.0.0.1 192.0.2.1 192.168.0.1 198.19.255.255 224.0.0.1 "
		      "255.255.255.255 [::] [fc00::1] [fe80::1] [ff02::1] [2001:db8::1] [2001::1]"),
		    false, true);
	check_hosts(S("11.0.0.0 100.63.255.255 100.128.0.0 128.0.0.0 172.15.255.255 172.32.0.0 "
		      "192.0.1.1 198.20.0.0 223.255.255.255 [2001:200::] [2600::]"),
		    false, false);
}

static void a_wrapped_address_counts_as_what_it_wraps(void)
{
	check_hosts(S("[::ffff:a00:1] [::a00:1] [64:ff9b::a00:1] [64:ff9b:1::1] [2002:a00:1::]"),
		    false, true);
	check_hosts(S("[::ffff:b00:1] [64:ff9b::b00:1] [2002:b00:1::]"), false, false);
}

static void a_name_is_not_looked_up(void)
{
	check_hosts(S("example.org notlocalhost localhost.example 127.0.0.1.example"), false,
		    false);
}

static void socket_addresses_follow_the_same_rules(void)
{
	struct sockaddr_in four = {.sin_family = AF_INET};
	struct sockaddr_in6 six = {.sin6_family = AF_INET6};
	for (int public = 0; public < 2; public ++) {
		inet_pton(AF_INET, public ? "11.0.0.1" : "127.0.0.1", &four.sin_addr);
		inet_pton(AF_INET6, public ? "2600::" : "::ffff:127.0.0.1", &six.sin6_addr);
		CHECK(address_is_public((struct sockaddr *)&four) == public);
		CHECK(address_is_public((struct sockaddr *)&six) == public);
	}
	CHECK(!address_is_public(&(struct sockaddr){.sa_family = AF_UNIX}));
}

int main(void)
{
	RUN(this_machine_is_loopback);
	RUN(special_ranges_are_private_to_their_edges);
	RUN(a_wrapped_address_counts_as_what_it_wraps);
	RUN(a_name_is_not_looked_up);
	RUN(socket_addresses_follow_the_same_rules);
	return check_done();
}
