// SPDX-License-Identifier: GPL-2.0
/* Reads a target's name from /proc. */
#include "collect/target.h"

#include <string.h>

#include "util/proc_file.h"

/* Neither file that is read here needs a lock that the target could be stuck on. */
char *target_name(u32 tgid, GError **err)
{
	g_autofree char *status = proc_read("%u/status", tgid);
	g_autofree char *name = proc_read("%u/comm", tgid);
	u64 process = proc_number(status, "Tgid", 10);

	if (!process || !name || !*name) {
		fail(err,
		     "there is no process %u: 'pgrep NAME' gives the id of one",
		     tgid);
		return NULL;
	}
	if (process != tgid) {
		fail(err, "%u is a thread, not a process: use --tgid %" PRIu64,
		     tgid, process);
		return NULL;
	}
	return g_strndup(name, strlen(name) - 1);
}
