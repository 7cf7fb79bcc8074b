#include "fetch/queue/host.h"

#include "url/address.h"

Host *host_new(Str name)
{
	Host *host = mem_new(sizeof *host);
	host->name = str_dup(name);
	host->loopback = host_is_loopback(name);
	host->local = str_eq(name, LOCAL_HOST);
	host->pace = PACE_UNASKED;
	host->printed.delay = -1;
	return host;
}

void host_free(Host *host)
{
	for (Origin *origin = host->origins, *next; origin; origin = next) {
		next = origin->next;
		robots_free(origin->robots);
		free(origin->queue.at);
		free(origin->detail);
		free(origin->name);
		free(origin);
	}
	free(host->name);
	free(host);
}

Origin *host_origin(Host *host, Str name)
{
	Origin **at = &host->origins;
	while (*at && !str_eq(str_of((*at)->name), name))
		at = &(*at)->next;
	if (!*at) {
		*at = mem_new(sizeof(Origin));
		**at = (Origin){.name = str_dup(name), .host = host};
	}
	return *at;
}
