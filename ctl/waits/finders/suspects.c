// SPDX-License-Identifier: GPL-2.0
/* Ranks processes by their state and their kinship. */
#include "waits/finders/suspects.h"

#include <string.h>
#include <unistd.h>

#include "waits/finders/proc.h"
#include "waits/finders/thread_choice.h"

#define MAX_SUSPECTS 256
#define MAX_NAMED 3

struct suspect {
	u32 tgid;
	u32 parent;
	char state;
};

GArray *suspects_create(void)
{
	return g_array_new(FALSE, FALSE, sizeof(u32));
}

void suspects_add(GArray *suspects, u32 tgid)
{
	if (tgid == (u32)getpid() || suspects->len == MAX_SUSPECTS)
		return;
	for (u32 i = 0; i < suspects->len; i++) {
		if (g_array_index(suspects, u32, i) == tgid)
			return;
	}
	g_array_append_val(suspects, tgid);
}

static struct suspect read_suspect(u32 tgid)
{
	g_autofree char *status = proc_read("%u/status", tgid);

	return (struct suspect){ tgid, proc_number(status, "PPid", 10),
				 proc_state(status) };
}

/* A shell, or the master of some workers, only keeps what it passed on to them. */
static bool is_supervisor(const struct suspect *all, u32 count, u32 tgid)
{
	for (u32 i = 0; i < count; i++) {
		if (all[i].parent == tgid) {
			g_autofree char *place = proc_wchan(tgid);

			return place && (strstr(place, "do_wait") ||
					 strstr(place, "sigsuspend"));
		}
	}
	return false;
}

void suspects_rank(GArray *suspects)
{
	struct suspect all[MAX_SUSPECTS];
	u32 count = suspects->len, nr_stuck = 0;

	if (count < 2)
		return;
	for (u32 i = 0; i < count; i++)
		all[i] = read_suspect(g_array_index(suspects, u32, i));
	g_array_set_size(suspects, 0);
	for (u32 i = 0; i < count; i++) {
		if (strchr("DTt", all[i].state))
			g_array_insert_val(suspects, nr_stuck++, all[i].tgid);
		else if (!is_supervisor(all, count, all[i].tgid))
			g_array_append_val(suspects, all[i].tgid);
	}
}

void suspects_report(struct search *search, const GArray *suspects,
		     const struct finder_fact *fact)
{
	struct finder_fact named = *fact;

	named.value = suspects->len;
	for (u32 i = 0, count = 0; i < suspects->len && count < MAX_NAMED; i++) {
		named.tgid = g_array_index(suspects, u32, i);
		/* The session may end before that process can be sampled. */
		named.detail = strchr("Tt", read_suspect(named.tgid).state) ?
				       "stopped" :
				       NULL;
		count += search_add_process(search, &named);
	}
}
