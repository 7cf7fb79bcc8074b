#include "frontier/claims.h"

#include "base/io.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

/* The caller frees it. */
static char *path_of_claim(Str path, const char *token)
{
	const char *slash = memrchr(path.p, '/', path.n);
	size_t folder = slash ? (size_t)(slash - path.p) + 1 : 0;
	Buf claim = {0};
	buf_printf(&claim, "%.*s.claims/%.*s/%s", FMT(str_upto(path, folder)),
		   FMT(str_from(path, folder)), token);
	return buf_cstr(&claim);
}

void claim_add(Str path, const char *token)
{
	char *file = str_dup(path), *claim = path_of_claim(path, token);
	if (access(file, F_OK) == 0 && io_make_parents(claim))
		mkdir(claim, 0777);
	free(file);
	free(claim);
}

bool claim_withdraw(Str path, const char *token)
{
	char *claim = path_of_claim(path, token);
	rmdir(claim);
	char *folder = dirname(claim);
	bool unclaimed = rmdir(folder) == 0 || errno != ENOTEMPTY;
	rmdir(dirname(folder));
	free(claim);
	return unclaimed;
}
