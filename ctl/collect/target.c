// SPDX-License-Identifier: GPL-2.0
/* Reads a target's name from /proc. */
#include "collect/target.h"

#include <string.h>

#define TGID_FIELD "\nTgid:"

/* Neither file that is read here needs a lock that the target could be stuck on. */
static char *read_proc(u32 id, const char *file)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/%s", id, file);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

char *target_name(u32 tgid, GError **err)
{
	g_autofree char *status = read_proc(tgid, "status");
	g_autofree char *name = read_proc(tgid, "comm");
	const char *field = status ? strstr(status, TGID_FIELD) : NULL;
	u64 process;

	if (!field || !name || !*name) {
		fail(err,
		     "there is no process %u: 'pgrep NAME' gives the id of one",
		     tgid);
		return NULL;
	}
	process = g_ascii_strtoull(field + strlen(TGID_FIELD), NULL, 10);
	if (process != tgid) {
		fail(err, "%u is a thread, not a process: use --tgid %" PRIu64,
		     tgid, process);
		return NULL;
	}
	return g_strndup(name, strlen(name) - 1);
}
