// SPDX-License-Identifier: GPL-2.0
/* Keeps clear of the lock of a process in exec, and reads states and names. */
#include "waits/finders/proc.h"

#include <string.h>

#include "waits/exec_lock.h"

char *proc_read_link(u32 tid, const char *fmt, ...)
{
	g_autofree char *name = NULL, *path = NULL;
	va_list args;

	va_start(args, fmt);
	name = g_strdup_vprintf(fmt, args);
	va_end(args);
	path = g_strdup_printf("/proc/%u/%s", tid, name);
	return process_is_in_exec(tid) ? NULL : g_file_read_link(path, NULL);
}

char *proc_wchan(u32 tid)
{
	return process_is_in_exec(tid) ? NULL : proc_read("%u/wchan", tid);
}

char proc_state(const char *status)
{
	return *(proc_field(status, "State") ?: "X");
}

/* A main thread that has exited is a zombie too, while the others live. */
bool proc_shows_ended(const char *status)
{
	return strchr("XZ", proc_state(status)) &&
	       proc_number(status, "Threads", 10) < 2;
}

u32 process_nr_threads(u32 tid)
{
	g_autofree char *status = proc_read("%u/status", tid);

	return proc_number(status, "Threads", 10);
}

bool process_has_ended(u32 tgid)
{
	g_autofree char *status = proc_read("%u/status", tgid);

	return proc_shows_ended(status);
}

char *process_name(u32 tgid)
{
	char *comm = proc_read("%u/comm", tgid);

	return comm ? g_strchomp(comm) : NULL;
}
