// SPDX-License-Identifier: GPL-2.0
/* Has the resolver load the kernel, and each target's program and libc. */
#include "collect/warm_up.h"

#include <fnmatch.h>
#include <sys/wait.h>

#include "maps/proc_maps.h"
#include "util/clock.h"

/* A shorter session is over before its first capture is named. */
#define SHORTEST_NS (100 * NSEC_PER_MSEC)
/* In a longer one, loading takes too small a share to matter. */
#define LONGEST_NS (10 * NSEC_PER_SEC)

#define C_LIBRARY "*/@(libc.so*|libc-[0-9]*|ld-musl-*)"

/* The command to be sampled is still a copy of sampctl, and waits to be let go. */
static bool is_held_command(u32 tgid)
{
	siginfo_t info;

	return !waitid(P_PID, tgid, &info, WEXITED | WNOHANG | WNOWAIT);
}

static void load_files(struct resolver *resolver, u32 tgid)
{
	struct binary_cache *cache = binary_cache_create();
	struct proc_maps *maps = proc_maps_create(cache, tgid, NULL);
	u32 count = job_wait(&maps->job) ? maps->mappings->len : 0;

	for (u32 i = 0; i < count; i++) {
		const struct mapping *mapping = range_at(maps->mappings, i)->item;
		/* The program lies below its libraries. */
		bool is_program = !i && !is_held_command(tgid);

		if (is_program ||
		    !fnmatch(C_LIBRARY, mapping->region.file.path, FNM_EXTMATCH))
			resolver_preload_user(resolver, tgid,
					      mapping->region.start);
	}
	job_put(&maps->job);
	binary_cache_put(cache);
}

void warm_up(struct resolver *resolver, const struct session_request *request,
	     const struct symbol_options *symbols)
{
	if (request->duration_ns && request->duration_ns <= SHORTEST_NS)
		return;
	if ((!request->duration_ns || request->duration_ns > LONGEST_NS) &&
	    !(request->nr_tgids && is_held_command(request->tgids[0])))
		return;

	resolver_preload_kernel(resolver);
	/* A download could keep the session from starting for minutes. */
	for (u32 i = 0; i < request->nr_tgids && !symbols->debuginfod; i++)
		load_files(resolver, request->tgids[i]);
}
