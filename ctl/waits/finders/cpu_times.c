// SPDX-License-Identifier: GPL-2.0
/* Reads the CPU clock of each process: one system call each, with no lock to wait for. */
#include "waits/finders/cpu_times.h"

#include <unistd.h>

#include "util/clock.h"
#include "waits/finders/proc.h"

/* As clock_getcpuclockid() gives it, without the system call that checks it. */
#define PROCESS_CLOCK(tgid) ((clockid_t)(~(tgid) << 3 | 2))

/* The kernel lists processes in the order of their ids. */
static void *cpu_times_take(void)
{
	g_autoptr(GArray) tgids = proc_list(".");
	GArray *times = g_array_sized_new(FALSE, FALSE, sizeof(struct cpu_time),
					  tgids->len);

	for (u32 i = 0; i < tgids->len; i++) {
		struct cpu_time time = { .tgid = g_array_index(tgids, u32, i) };

		time.ns = clock_ns(PROCESS_CLOCK(time.tgid));
		g_array_append_val(times, time);
	}
	return times;
}

const struct reading_type cpu_times_reading = {
	.take = cpu_times_take,
	.destroy = (GDestroyNotify)g_array_unref,
};

static int compare_ids(const void *a, const void *b)
{
	const struct cpu_time *x = a, *y = b;

	return (x->tgid > y->tgid) - (x->tgid < y->tgid);
}

bool cpu_times_has(const GArray *times, u32 tgid)
{
	return g_array_binary_search((GArray *)times,
				     &(struct cpu_time){ .tgid = tgid },
				     compare_ids, NULL);
}

static int compare_busiest_first(const void *a, const void *b)
{
	const struct cpu_time *x = a, *y = b;

	return (x->ns < y->ns) - (x->ns > y->ns);
}

GArray *cpu_times_between(const GArray *before, const GArray *after)
{
	GArray *times = g_array_new(FALSE, FALSE, sizeof(struct cpu_time));
	const struct cpu_time *old = (const void *)before->data;
	u32 self = getpid(), at = 0;

	for (u32 i = 0; i < after->len; i++) {
		struct cpu_time time = g_array_index(after, struct cpu_time, i);

		while (at < before->len && old[at].tgid < time.tgid)
			at++;
		/* A clock that has gone back is that of a new process. */
		if (at < before->len && old[at].tgid == time.tgid &&
		    old[at].ns <= time.ns)
			time.ns -= old[at].ns;
		if (time.ns && time.tgid != self)
			g_array_append_val(times, time);
	}
	g_array_sort(times, compare_busiest_first);
	return times;
}
