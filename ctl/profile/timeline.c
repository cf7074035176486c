// SPDX-License-Identifier: GPL-2.0
/* Searches the runs, names and holds of a profile by tick. */
#include "profile/timeline.h"

#include "util/sorted.h"

/* A tid is looked for among this many of the latest threads that had it. */
#define MAX_NAMESAKES 256

u64 tick_time_ns(const struct profile *p, u64 tick)
{
	u32 pauses =
		count_up_to(p->pauses, struct clock_record, resumed_tick, tick);
	u32 hz = p->session.hz;
	u64 ns = tick / hz * NSEC_PER_SEC + tick % hz * NSEC_PER_SEC / hz;

	if (pauses)
		ns += g_array_index(p->pauses, struct clock_record, pauses - 1)
			      .paused_ns;
	return ns;
}

u64 tick_at_time(const struct profile *p, u64 time_ns)
{
	u64 low = 0, high = p->end_tick;

	while (low < high) {
		u64 mid = low + (high - low) / 2;

		if (tick_time_ns(p, mid) < time_ns)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

u64 recorded_ticks(const struct profile *p, u64 first, u64 end)
{
	u64 ticks = end - first;

	for (u32 i = 0; i < p->gaps->len; i++) {
		const struct gap_record *gap =
			&g_array_index(p->gaps, struct gap_record, i);
		u64 from = CLAMP(gap->tick, first, end);
		u64 to = CLAMP(gap->tick + gap->count, first, end);

		ticks -= MIN(ticks, to - from);
	}
	return ticks;
}

double samples_seconds(const struct profile *p, u64 samples)
{
	return (double)samples / p->session.hz;
}

u64 thread_end_tick(const struct profile *p, u32 id)
{
	const struct thread *thread = profile_thread(p, id);
	struct run last;

	if (thread->exited)
		return thread->end_tick;
	/* In a recording that was cut, nothing is known past the last run. */
	if (thread->runs->len && thread_run(p, id, thread->runs->len - 1, &last))
		return run_end(&last);
	return thread->first_tick;
}

static u32 names_until(GArray *names, u64 tick)
{
	if (names->len == 1)
		return 1;
	return count_up_to(names, struct rename_record, tick, tick);
}

u32 thread_name_at(const struct profile *p, u32 thread, u64 tick)
{
	GArray *names = profile_thread(p, thread)->names;
	u32 index = names_until(names, tick) - 1;

	return g_array_index(names, struct rename_record, index).name;
}

u64 thread_next_rename(const struct profile *p, u32 thread, u64 tick)
{
	GArray *names = profile_thread(p, thread)->names;
	u32 index = names_until(names, tick);

	if (index == names->len)
		return UINT64_MAX;
	return g_array_index(names, struct rename_record, index).tick;
}

/* The java launcher leaves main() to a second thread, which keeps its name. */
bool thread_runs_main(const struct profile *p, u32 id)
{
	return profile_thread(p, id)->tid == profile_thread(p, id)->tgid ||
	       g_str_equal(profile_string(p, thread_name_at(p, id, UINT64_MAX)),
			   "java");
}

u32 thread_by_tid(const struct profile *p, u32 tid, u64 tick)
{
	u32 id = GPOINTER_TO_UINT(
		g_hash_table_lookup(p->tids, GUINT_TO_POINTER(tid)));

	for (int i = 0; tid && id && i < MAX_NAMESAKES; i++) {
		const struct thread *thread = profile_thread(p, id);

		if (thread->first_tick <= tick &&
		    (!thread->exited || tick < thread->end_tick))
			return id;
		id = thread->namesake;
	}
	return 0;
}

static u64 stored_run_end(const struct profile *p, const struct thread *thread,
			  const struct stored_run *run)
{
	u64 known = thread->exited ? thread->end_tick : p->clock.tick;
	u64 end = run->tick + run->count;

	return run->flags & RUN_OPEN ? MAX(end, MIN(known, p->end_tick)) : end;
}

u32 thread_run_index(const struct profile *p, u32 id, u64 tick)
{
	const struct thread *thread = profile_thread(p, id);
	u32 index = count_up_to(thread->runs, struct stored_run, tick, tick);
	const struct stored_run *run;

	if (!index)
		return 0;
	run = &g_array_index(thread->runs, struct stored_run, index - 1);
	return tick < stored_run_end(p, thread, run) ? index - 1 : index;
}

bool thread_run(const struct profile *p, u32 id, u32 index, struct run *run)
{
	const struct thread *thread = profile_thread(p, id);
	const struct stored_run *stored;

	if (index >= thread->runs->len)
		return false;
	stored = &g_array_index(thread->runs, struct stored_run, index);
	*run = (struct run){
		.tick = stored->tick,
		.count = stored_run_end(p, thread, stored) - stored->tick,
		.since_ns = stored->since_ns,
		.thread = id,
		.name = thread_name_at(p, id, stored->tick),
		.kernel_stack = stored->kernel_stack,
		.user_stack = stored->user_stack,
		.syscall = stored->syscall,
		.resource = stored->resource,
		.cpu = stored->cpu,
		.state = stored->state,
		.quality = stored->quality,
		.nr_args = stored->nr_args,
		.flags = stored->flags,
		.kind = stored->kind,
	};
	if (stored->has_values)
		run->values =
			g_array_index(thread->details, u64, stored->details - 1);
	if (stored->nr_args || stored->woken)
		run->args = &g_array_index(thread->details, u64, stored->details);
	if (stored->woken)
		run->wake = (const struct wake *)(run->args + run->nr_args);
	if (!run->wake && (run_end(run) == p->end_tick ||
			   ((run->flags & RUN_OPEN) && !thread->exited)))
		run->flags |= RUN_UNFINISHED;
	return true;
}

bool thread_run_at(const struct profile *p, u32 thread, u64 tick, struct run *run)
{
	if (!thread_run(p, thread, thread_run_index(p, thread, tick), run) ||
	    run->tick > tick)
		return false;
	run->name = thread_name_at(p, thread, tick);
	return true;
}

static bool are_one_wait(const struct run *first, const struct run *second)
{
	return state_is_blocked(first->state) && !first->wake &&
	       run_end(first) < second->tick && first->state == second->state &&
	       first->since_ns == second->since_ns;
}

bool run_resumes_wait(const struct profile *p, const struct run *run)
{
	u32 index = p->gaps->len ? thread_run_index(p, run->thread, run->tick) :
				   0;
	struct run before;

	return index && thread_run(p, run->thread, index - 1, &before) &&
	       are_one_wait(&before, run);
}

struct run run_last_part(const struct profile *p, const struct run *run)
{
	struct run last = *run, next;
	u32 index;

	if (!p->gaps->len)
		return last;
	index = thread_run_index(p, run->thread, run->tick);
	while (thread_run(p, run->thread, ++index, &next) &&
	       are_one_wait(&last, &next))
		last = next;
	return last;
}

u32 resource_hold_index(const struct profile *p, u32 resource, u64 tick)
{
	GArray *holds = profile_resource(p, resource)->holds;
	const struct hold_record *hold;
	u32 index;

	if (!holds)
		return 0;
	index = count_up_to(holds, struct hold_record, tick, tick);
	if (!index)
		return 0;
	hold = &g_array_index(holds, struct hold_record, index - 1);
	return tick < hold->tick + hold->count ? index - 1 : index;
}

const struct thread_ref *resource_holder_at(const struct profile *p,
					    u32 resource, u64 tick)
{
	GArray *holds = profile_resource(p, resource)->holds;
	u32 index = resource_hold_index(p, resource, tick);
	const struct hold_record *hold;

	if (!holds || index == holds->len)
		return NULL;
	hold = &g_array_index(holds, struct hold_record, index);
	return hold->tick <= tick ? &hold->holder : NULL;
}

struct fact_set run_facts(const struct profile *p, const struct run *run)
{
	return fact_table_find(
		p->facts,
		fact_subject_of(profile_thread(p, run->thread)->tgid, run->kind,
				run->resource,
				profile_resource(p, run->resource)->volume,
				stack_alike(p, run->user_stack)),
		run_end(run) + 1);
}

u64 run_length_ns(const struct profile *p, const struct run *run)
{
	u64 end = tick_time_ns(p, run_end(run));

	if (run->wake && run->wake->time_ns)
		end = run->wake->time_ns;
	if (state_is_blocked(run->state) && run->since_ns &&
	    run->since_ns < (s64)end)
		return end - (u64)run->since_ns;
	return run->count * (NSEC_PER_SEC / p->session.hz);
}

static void forget_runs(const struct thread *thread, u32 count)
{
	struct stored_run *runs = (struct stored_run *)thread->runs->data;
	u32 details = count < thread->runs->len ?
			      runs[count].details - runs[count].has_values :
			      thread->details->len;

	for (u32 i = count; i < thread->runs->len; i++)
		runs[i].details -= details;
	g_array_remove_range(thread->runs, 0, count);
	g_array_remove_range(thread->details, 0, details);
}

void profile_forget(struct profile *p, u64 tick)
{
	fact_table_forget(p->facts, tick);
	for (u32 id = 1; id < p->threads->len; id++)
		forget_runs(profile_thread(p, id), thread_run_index(p, id, tick));
	for (u32 id = 1; id < p->resources->len; id++) {
		if (profile_resource(p, id)->holds)
			g_array_remove_range(profile_resource(p, id)->holds, 0,
					     resource_hold_index(p, id, tick));
	}
}
