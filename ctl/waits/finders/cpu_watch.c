// SPDX-License-Identifier: GPL-2.0
/* Reads the scheduler's counters of our threads, and of the processes that have run. */
#include "waits/finders/cpu_watch.h"

#include <stdlib.h>
#include <string.h>

#include "util/clock.h"
#include "waits/exec_lock.h"
#include "waits/finders/cpu_times.h"
#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

/* In one look, for all other processes together. */
#define MAX_THREADS 2048
#define MAX_OWN_THREADS 64
#define MIN_ACTIVE_NS (200 * NSEC_PER_USEC)

struct thread_counters {
	u64 run_ns;
	u64 delay_ns;
	struct thread_stat stat; /* As when it had last run, if it is not ours. */
};

struct cpu_watch *cpu_watch_create(u32 tgid)
{
	struct cpu_watch *watch = g_new0(struct cpu_watch, 1);

	watch->tgid = tgid;
	watch->spells = g_array_new(FALSE, FALSE, sizeof(struct cpu_spell));
	watch->delays = g_array_new(FALSE, FALSE, sizeof(struct cpu_delay));
	watch->affinities = g_array_new(FALSE, FALSE, sizeof(struct cpus));
	watch->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	watch->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	return watch;
}

void cpu_watch_destroy(struct cpu_watch *watch)
{
	g_array_unref(watch->spells);
	g_array_unref(watch->delays);
	g_array_unref(watch->affinities);
	g_clear_pointer(&watch->first_usage, g_array_unref);
	g_clear_pointer(&watch->last_usage, g_array_unref);
	g_hash_table_destroy(watch->names);
	g_hash_table_destroy(watch->threads);
	g_free(watch);
}

/* In exec, reading "stat" would wait for the thread. "status" does not. */
static bool read_stat(u32 tgid, u32 tid, bool in_exec, struct thread_stat *stat)
{
	g_autofree char *text = proc_read("%u/task/%u/%s", tgid, tid,
					  in_exec ? "status" : "stat");

	if (!in_exec)
		return thread_stat_parse(text, stat);
	*stat = (struct thread_stat){ .state = proc_state(text),
				      .cpu = CPU_UNKNOWN };
	return text;
}

/* Gives what was read of the thread before, which is zeros the first time, and now. */
static bool read_thread(struct cpu_watch *watch, u32 tgid, u32 tid, bool in_exec,
			struct thread_counters *old, struct thread_counters *new)
{
	struct thread_counters *kept =
		g_hash_table_lookup(watch->threads, GUINT_TO_POINTER(tid));
	g_autofree char *times = proc_read("%u/task/%u/schedstat", tgid, tid);
	char *at = times;

	if (!times)
		return false;
	*new = *old = kept ? *kept : (struct thread_counters){};
	new->run_ns = strtoull(at, &at, 10);
	new->delay_ns = strtoull(at, &at, 10);
	if (new->run_ns == old->run_ns && tgid != watch->tgid)
		return false;
	if (!read_stat(tgid, tid, in_exec, &new->stat))
		return false;
	g_hash_table_insert(watch->threads, GUINT_TO_POINTER(tid),
			    g_memdup2(new, sizeof(*new)));
	return true;
}

static u32 note_affinity(struct cpu_watch *watch, u32 tid)
{
	struct cpus allowed = {};

	cpus_add_allowed(&allowed, tid);
	for (u32 i = 0; i < watch->affinities->len; i++) {
		if (!memcmp(&g_array_index(watch->affinities, struct cpus, i),
			    &allowed, sizeof(allowed)))
			return i;
	}
	return g_array_append_val(watch->affinities, allowed)->len - 1;
}

/* Most threads of a large process are idle, and would be costly to read. */
static GArray *our_threads(const struct question *q)
{
	GArray *tids;

	if (process_nr_threads(q->tgid) <= MAX_OWN_THREADS)
		return proc_list("%u/task", q->tgid);
	tids = g_array_new(FALSE, FALSE, sizeof(u32));
	for (u32 i = 0; i < MAX_READY_THREADS; i++) {
		if (q->ready[i])
			g_array_append_val(tids, q->ready[i]);
	}
	return tids;
}

static void look_at_ours(struct cpu_watch *watch, const struct question *q,
			 u64 elapsed_ns)
{
	g_autoptr(GArray) tids = our_threads(q);
	bool in_exec = process_is_in_exec(watch->tgid);

	for (u32 i = 0; i < tids->len; i++) {
		u32 tid = g_array_index(tids, u32, i);
		struct thread_counters old, new;
		struct cpu_delay delay;

		if (!read_thread(watch, watch->tgid, tid, in_exec, &old, &new) ||
		    !old.stat.state)
			continue;
		delay.ns = MIN(rise(old.delay_ns, new.delay_ns), elapsed_ns);
		/* A delay is counted when it ends, and a starved thread's does not. */
		if (old.stat.state == 'R' && new.run_ns == old.run_ns)
			delay.ns = elapsed_ns;
		if (!delay.ns)
			continue;
		delay.cpu = new.stat.cpu;
		delay.allowed = note_affinity(watch, tid);
		g_array_append_val(watch->delays, delay);
	}
}

static void remember_name(struct cpu_watch *watch, u32 tgid)
{
	char *comm;

	if (g_hash_table_contains(watch->names, GUINT_TO_POINTER(tgid)))
		return;
	comm = process_name(tgid);
	if (comm)
		g_hash_table_insert(watch->names, GUINT_TO_POINTER(tgid), comm);
}

/*
 * Shares the time of a process out among its threads. Of a thread that is read
 * for the first time only its whole life is known, which then has to do.
 */
static u32 look_at_other(struct cpu_watch *watch, const struct cpu_time *time,
			 u32 max_threads)
{
	g_autoptr(GArray) tids = proc_list("%u/task", time->tgid);
	u32 first = watch->spells->len, count = MIN(tids->len, max_threads);
	struct cpu_spell children = {};
	u64 sum_ns = 0;

	for (u32 i = 0; i < count; i++) {
		struct cpu_spell spell = { .tgid = time->tgid };
		struct thread_counters old, new;

		if (!read_thread(watch, time->tgid, g_array_index(tids, u32, i),
				 false, &old, &new))
			continue;
		spell.stat = new.stat;
		spell.cpu_before = old.stat.state ? old.stat.cpu : new.stat.cpu;
		spell.ns = rise(old.run_ns, new.run_ns);
		sum_ns += spell.ns;
		g_array_append_val(watch->spells, spell);
		if (old.stat.state && !children.tgid) {
			children = spell;
			children.of_children = true;
			children.ns =
				rise(old.stat.children_ns, new.stat.children_ns);
		}
	}
	for (u32 i = first; sum_ns && i < watch->spells->len; i++) {
		u64 *ns = &g_array_index(watch->spells, struct cpu_spell, i).ns;

		*ns = (u64)((double)*ns / (double)sum_ns * (double)time->ns);
	}
	if (children.ns)
		g_array_append_val(watch->spells, children);
	return count;
}

static void look_at_others(struct cpu_watch *watch, const GArray *cpu_times)
{
	g_autoptr(GArray) active = cpu_times_between(watch->cpu_times, cpu_times);
	u32 threads_left = MAX_THREADS;

	for (u32 i = 0; i < active->len && threads_left; i++) {
		const struct cpu_time *time =
			&g_array_index(active, struct cpu_time, i);

		if (time->ns < MIN_ACTIVE_NS)
			break;
		if (time->tgid == watch->tgid)
			watch->own_ns += time->ns;
		if (time->tgid == watch->tgid || process_is_in_exec(time->tgid))
			continue;
		remember_name(watch, time->tgid);
		threads_left -= look_at_other(watch, time, threads_left);
	}
}

void cpu_watch_look(struct cpu_watch *watch, struct search *search)
{
	const GArray *cpu_times = search_reading(search, &cpu_times_reading);
	g_autofree char *stat = proc_read("stat");
	u64 now = now_ns();

	g_clear_pointer(&watch->last_usage, g_array_unref);
	watch->last_usage = cpu_usage_parse(stat);
	look_at_ours(watch, search->question, now - watch->last_ns);
	if (watch->cpu_times) {
		look_at_others(watch, cpu_times);
	} else {
		watch->first_usage = g_array_ref(watch->last_usage);
		watch->first_ns = now;
	}
	watch->cpu_times = cpu_times;
	watch->last_ns = now;
}
