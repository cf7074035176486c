// SPDX-License-Identifier: GPL-2.0
/* Ranks the threads of a process by their states. */
#include "waits/finders/thread_choice.h"

#include <string.h>
#include <unistd.h>

#include "waits/finders/proc.h"

#define MAX_THREADS_NAMED 3
#define MAX_THREADS_READ 512
#define MAX_SAMPLED_THREADS_READ 32

/* From the least telling to the most. */
enum thread_rank {
	RANK_DEAD,
	RANK_ASLEEP,
	RANK_MAIN,
	RANK_RUNNING,
	RANK_STUCK,
	RANK_STOPPED,
};

struct ranked_thread {
	u32 tid;
	enum thread_rank rank;
};

/* Not from "stat", which waits for a process that is stuck in exec. */
static enum thread_rank rank_of(u32 tgid, u32 tid)
{
	g_autofree char *status = proc_read("%u/task/%u/status", tgid, tid);
	char state = proc_state(status);

	if (strchr("XZ", state))
		return RANK_DEAD;
	if (state == 'T')
		return RANK_STOPPED;
	if (strchr("Dt", state))
		return RANK_STUCK;
	if (state == 'R')
		return RANK_RUNNING;
	return tid == tgid ? RANK_MAIN : RANK_ASLEEP;
}

static int compare_ranks(const void *a, const void *b)
{
	const struct ranked_thread *x = a, *y = b;

	return (int)y->rank - (int)x->rank;
}

/* A chain may lead back into a large target. Only its main thread is then read. */
static GArray *threads_to_rank(u32 tgid, bool sampled)
{
	if (!sampled || process_nr_threads(tgid) <= MAX_SAMPLED_THREADS_READ)
		return proc_list("%u/task", tgid);
	return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(u32)), tgid);
}

/* The sort is stable, and the kernel lists the main thread first. */
static GArray *rank_threads(u32 tgid, bool sampled)
{
	GArray *ranked = g_array_new(FALSE, FALSE, sizeof(struct ranked_thread));
	g_autoptr(GArray) tids = threads_to_rank(tgid, sampled);

	for (u32 i = 0; i < MIN(tids->len, MAX_THREADS_READ); i++) {
		u32 tid = g_array_index(tids, u32, i);
		struct ranked_thread thread = { tid, rank_of(tgid, tid) };

		if (thread.rank != RANK_DEAD)
			g_array_append_val(ranked, thread);
	}
	g_array_sort(ranked, compare_ranks);
	return ranked;
}

bool search_add_process(struct search *search, const struct finder_fact *fact)
{
	g_autoptr(GArray) threads =
		rank_threads(fact->tgid, fact->tgid == search->question->origin);
	struct finder_fact named = *fact;

	if (fact->tgid == (u32)getpid())
		return false;
	for (u32 i = 0; i < MIN(threads->len, MAX_THREADS_NAMED); i++) {
		g_autofree char *comm = NULL;

		named.tid = g_array_index(threads, struct ranked_thread, i).tid;
		comm = proc_read("%u/task/%u/comm", named.tgid, named.tid);
		if (!comm || !*comm)
			continue;
		comm[strlen(comm) - 1] = '\0';
		named.comm = comm;
		search_add(search, &named);
		/* A signal stops all threads, so one says as much as many. */
		if (g_array_index(threads, struct ranked_thread, i).rank ==
		    RANK_STOPPED)
			break;
	}
	return threads->len;
}
