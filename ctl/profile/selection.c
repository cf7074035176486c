// SPDX-License-Identifier: GPL-2.0
/*
 * Applies a filter to threads and stacks, and steps through the runs that pass.
 */
#include "profile/selection.h"

#include <string.h>

#include "profile/names.h"
#include "profile/pattern.h"
#include "profile/timeline.h"

enum thread_verdict {
	THREAD_HIDDEN,
	THREAD_BY_NAME, /* Selected while it has a name that is. */
	THREAD_SELECTED,
};

enum stack_marks {
	STACK_INCLUDED = 1 << 0,
	STACK_EXCLUDED = 1 << 1,
};

/* Where a user may have seen the cgroup. The recording does not say. */
#define CGROUP_MOUNT "/sys/fs/cgroup"

static bool spells(const char *pattern, u32 id)
{
	u64 number;

	return g_ascii_string_to_unsigned(pattern, 10, 0, UINT32_MAX, &number,
					  NULL) &&
	       number == id;
}

static bool match_thread(struct selection *sel, u32 id, const char *pattern)
{
	const struct thread *thread = profile_thread(sel->profile, id);
	bool found = false;

	if (spells(pattern, thread->tid)) {
		sel->threads[id] = THREAD_SELECTED;
		return true;
	}
	for (u32 i = 0; i < thread->names->len; i++) {
		u32 name =
			g_array_index(thread->names, struct rename_record, i).name;

		if (pattern_matches(pattern, thread_label(sel->profile, name))) {
			sel->names[name] = true;
			sel->threads[id] = MAX(sel->threads[id], THREAD_BY_NAME);
			found = true;
		}
	}
	return found;
}

static void match_threads(struct selection *sel, const GPtrArray *patterns)
{
	const struct profile *p = sel->profile;

	sel->names = g_new0(bool, p->strings->len);
	for (u32 i = 0; i < patterns->len; i++) {
		const char *pattern = patterns->pdata[i];
		bool found = false;

		for (u32 id = 1; id < p->threads->len; id++) {
			if (!profile_thread(p, id)->outside)
				found |= match_thread(sel, id, pattern);
		}
		if (!found)
			warning("--thread '%s' matches no thread in the recording",
				pattern);
	}
}

static bool is_process(const struct process_info *process, const char *pattern)
{
	return spells(pattern, process->tgid) ||
	       pattern_matches(pattern, process->name);
}

static bool is_in_cgroup(const struct process_info *process, const char *pattern)
{
	g_autofree char *wanted =
		g_canonicalize_filename(g_str_has_prefix(pattern, CGROUP_MOUNT) ?
						pattern + strlen(CGROUP_MOUNT) :
						pattern,
					"/");
	g_autofree char *path = g_strdup(process->cgroup);

	for (char *slash; (slash = strrchr(path, '/')); *slash = '\0') {
		if (pattern_matches(wanted, path))
			return true;
	}
	return g_str_equal(wanted, "/");
}

/* Hides the threads of each process that passes none of @patterns. */
static void match_processes(struct selection *sel, const char *option,
			    const GPtrArray *patterns,
			    bool (*passes)(const struct process_info *,
					   const char *))
{
	const struct profile *p = sel->profile;
	g_autofree bool *passed = g_new0(bool, p->processes->len);

	for (u32 i = 0; i < patterns->len; i++) {
		const char *pattern = patterns->pdata[i];
		bool found = false;

		for (u32 id = 1; id < p->processes->len; id++) {
			if (passes(profile_process(p, id), pattern))
				found = passed[id] = true;
		}
		if (!found)
			warning("%s '%s' matches no process in the recording",
				option, pattern);
	}
	for (u32 id = 1; id < p->threads->len; id++) {
		if (!passed[profile_thread(p, id)->process])
			sel->threads[id] = THREAD_HIDDEN;
	}
}

static void select_threads(struct selection *sel, const struct filter *filter)
{
	const struct profile *p = sel->profile;

	sel->threads = g_new0(u8, p->threads->len);
	if (filter->threads)
		match_threads(sel, filter->threads);
	else
		memset(sel->threads, THREAD_SELECTED, p->threads->len);
	if (filter->processes)
		match_processes(sel, "--process", filter->processes, is_process);
	if (filter->cgroups)
		match_processes(sel, "--cgroup", filter->cgroups, is_in_cgroup);

	for (u32 id = 0; id < p->threads->len; id++) {
		const struct thread *thread = profile_thread(p, id);

		if (thread->outside ||
		    (filter->main_thread && thread->tid != thread->tgid) ||
		    (filter->hide_idle && load_is_idle(selection_load(sel, id))))
			sel->threads[id] = THREAD_HIDDEN;
	}
}

static void mark_stacks(struct selection *sel, const char *option,
			const GPtrArray *patterns, enum stack_marks mark)
{
	const struct profile *p = sel->profile;
	g_autofree bool *matches =
		frames_matching(p, option, (const char *const *)patterns->pdata,
				patterns->len);

	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct stack *stack = profile_stack(p, id);

		if (matches[stack->frame] || (sel->stacks[stack->caller] & mark))
			sel->stacks[id] |= mark;
	}
}

static bool *objects_matching(const struct profile *p, const GPtrArray *patterns)
{
	bool *matches = g_new0(bool, p->objects->len);

	for (u32 i = 0; i < patterns->len; i++) {
		const char *pattern = patterns->pdata[i];
		/* The recording may be from a machine with other directories. */
		g_autofree char *name = g_path_get_basename(pattern);
		bool literal = !strpbrk(pattern, "*?[");
		bool found = false;

		for (u32 id = 1; id < p->objects->len; id++) {
			const struct object *object = profile_object(p, id);

			if (pattern_matches(pattern, object->path) ||
			    pattern_matches(literal ? name : pattern,
					    object->name)) {
				matches[id] = true;
				found = true;
			}
		}
		if (!found)
			warning("--my-code '%s' matches no binary in the recording",
				pattern);
	}
	return matches;
}

static void find_own_stacks(struct selection *sel, const GPtrArray *binaries)
{
	const struct profile *p = sel->profile;
	g_autofree bool *own = objects_matching(p, binaries);

	sel->own_stacks = g_new0(u32, p->stacks->len);
	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct frame *frame = profile_leaf(p, id);
		u32 above = sel->own_stacks[profile_stack(p, id)->caller];
		bool borrowed = above && (frame->flags & FRAME_INLINED) &&
				frame_is_runtime(p, frame);

		sel->own_stacks[id] = own[frame->object] && !borrowed ? id :
									above;
	}
}

struct selection *selection_create(const struct profile *p,
				   const struct filter *filter)
{
	struct selection *sel = g_new0(struct selection, 1);

	if (filter)
		sel->filter = *filter;
	filter = &sel->filter;
	sel->profile = p;
	sel->idle = idle_judge_create(p);
	sel->filtered = !filter_is_empty(filter);
	sel->first_tick = tick_at_time(p, filter->from_ns);
	sel->end_tick = filter->to_ns ? tick_at_time(p, filter->to_ns) :
					p->end_tick;
	sel->end_tick = MAX(sel->first_tick, sel->end_tick);

	select_threads(sel, filter);
	if (filter->include || filter->exclude)
		sel->stacks = g_new0(u8, p->stacks->len);
	if (filter->include)
		mark_stacks(sel, "--include", filter->include, STACK_INCLUDED);
	if (filter->exclude)
		mark_stacks(sel, "--exclude", filter->exclude, STACK_EXCLUDED);
	if (filter->my_code)
		find_own_stacks(sel, filter->my_code);
	return sel;
}

struct selection *selection_of_tick(const struct profile *p, u64 tick)
{
	struct selection *sel = selection_create(p, NULL);

	sel->first_tick = tick;
	sel->end_tick = tick + 1;
	return sel;
}

void selection_destroy(struct selection *sel)
{
	idle_judge_destroy(sel->idle);
	g_free(sel->own_stacks);
	g_free(sel->stacks);
	g_free(sel->names);
	g_free(sel->threads);
	g_free(sel);
}

static bool run_passes(const struct selection *sel, const struct run *run)
{
	u8 marks;

	if (sel->filter.states && !(sel->filter.states & (1U << run->state)))
		return false;
	if (!sel->stacks)
		return true;
	marks = sel->stacks[run->kernel_stack] | sel->stacks[run->user_stack];
	return !(marks & STACK_EXCLUDED) &&
	       (!sel->filter.include || (marks & STACK_INCLUDED));
}

void selection_trim(const struct selection *sel, struct run *run)
{
	if (sel->own_stacks) {
		/* The user's code may be a kernel module. */
		run->kernel_stack = sel->own_stacks[run->kernel_stack];
		if (!run->kernel_stack)
			run->user_stack = sel->own_stacks[run->user_stack];
	}
	if (sel->filter.user_only)
		run->kernel_stack = 0;
	if (sel->filter.kernel_only) {
		run->user_stack = 0;
		run->quality = STACK_NONE;
	}
}

static struct run_cursor cursor_over(const struct selection *sel, u32 first,
				     u32 last)
{
	return (struct run_cursor){
		.sel = sel,
		.thread = first - 1,
		.last_thread = last,
		.index = UINT32_MAX,
	};
}

struct run_cursor selection_runs(const struct selection *sel)
{
	return cursor_over(sel, 1, sel->profile->threads->len - 1);
}

struct run_cursor selection_thread_runs(const struct selection *sel, u32 thread)
{
	return cursor_over(sel, MAX(thread, 1), thread);
}

/* Steps @whole to the next run that passes and has a tick in the range. */
static bool next_whole(struct run_cursor *c)
{
	const struct selection *sel = c->sel;

	for (;;) {
		if (thread_run(sel->profile, c->thread, c->index, &c->whole) &&
		    c->whole.tick < sel->end_tick) {
			c->index++;
			if (run_passes(sel, &c->whole))
				return true;
			continue;
		}
		do {
			if (c->thread >= c->last_thread)
				return false;
		} while (sel->threads[++c->thread] == THREAD_HIDDEN);
		c->index = thread_run_index(sel->profile, c->thread,
					    sel->first_tick);
	}
}

bool run_cursor_next(struct run_cursor *c)
{
	const struct selection *sel = c->sel;
	bool continued = true;

	for (;;) {
		u64 end = MIN(run_end(&c->whole), sel->end_tick);

		if (c->tick >= end) {
			if (!next_whole(c))
				return false;
			c->tick = MAX(c->whole.tick, sel->first_tick);
			continued = false;
			continue;
		}
		end = MIN(end,
			  thread_next_rename(sel->profile, c->thread, c->tick));
		c->run = c->whole;
		c->run.tick = c->tick;
		c->run.count = end - c->tick;
		c->run.name = thread_name_at(sel->profile, c->thread, c->tick);
		c->run.flags |= continued ? RUN_CONTINUED : 0;
		c->tick = end;
		if (sel->threads[c->thread] == THREAD_SELECTED ||
		    sel->names[c->run.name]) {
			selection_trim(sel, &c->run);
			return true;
		}
	}
}
