#include "render/confine.h"

#include "base/mem.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* For each process, and so for each page. */
#define MEMORY_LIMIT ((rlim_t)2 << 30)

/* DevTools intercepts HTTP only. This stops the rest: WebSocket, WebRTC, DNS and preconnects. */
static bool forbid_network(void)
{
	enum { LOW_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0 };
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 4),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args) + LOW_HALF),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET, 1, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = {.len = COUNT(rules), .filter = rules};
	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

static bool lower_limit(int resource, rlim_t most)
{
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 &&
	       setrlimit(resource, &(struct rlimit){MIN(limit.rlim_cur, most),
						    MIN(limit.rlim_max, most)}) == 0;
}

bool confine_self(void)
{
	return forbid_network() && lower_limit(RLIMIT_DATA, MEMORY_LIMIT) &&
	       lower_limit(RLIMIT_CORE, 0);
}
