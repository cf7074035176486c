// SPDX-License-Identifier: GPL-2.0
/* The samples view: single samples, drawn at random. */
#include <math.h>

#include "analysis/random_samples.h"
#include "output/frames.h"
#include "output/phrases.h"
#include "output/wait_chain.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/view.h"

#define MAX_SAMPLES 5000000

struct sample_row {
	struct run run;
	struct thread thread;
	u64 tick;
	double time;
	const char *name;
	const char *state;
	const char *syscall;
	GPtrArray *args;
	const char *kind;
	const char *resource;
	double wait_seconds;
	s64 holder_tid;
	const char *quality;
	json_t *user_stack;
	GPtrArray *calls;
};

static const struct column columns[] = {
	{ "tick", COL_INT(sample_row, tick) },
	{ "time", COL_REAL(sample_row, time) },
	{ "tid", COL_INT(sample_row, thread.tid) },
	{ "tgid", COL_INT(sample_row, thread.tgid) },
	{ "name", COL_STRING(sample_row, name) },
	{ "state", COL_STRING(sample_row, state) },
	{ "cpu", COL_INT(sample_row, run.cpu) },
	{ "syscall", COL_STRING(sample_row, syscall) },
	{ "args", COL_STRINGS(sample_row, args) },
	{ "kind", COL_STRING(sample_row, kind) },
	{ "resource", COL_STRING(sample_row, resource) },
	{ "wait_seconds", COL_REAL(sample_row, wait_seconds) },
	{ "holder_tid", COL_TID(sample_row, holder_tid) },
	{ "quality", COL_STRING(sample_row, quality) },
	{ "kernel_stack", COL_STACK(sample_row, run.kernel_stack) },
	{ "user_stack", COL_JSON(sample_row, user_stack) },
	{ "calls", COL_STRINGS(sample_row, calls) },
	{},
};

static void add_row(struct report *r, const struct run *run, u64 tick)
{
	const struct profile *p = r->profile;
	const struct resource *resource = profile_resource(p, run->resource);
	const struct thread_ref *holder =
		resource_holder_at(p, run->resource, tick);
	g_autoptr(GPtrArray) args = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) calls = user_stack_calls(p, run);
	json_auto_t *user_stack = user_stack_json(p, run);
	struct sample_row row = {
		.run = *run,
		.thread = *profile_thread(p, run->thread),
		.tick = tick,
		.time = ns_seconds((s64)tick_time_ns(p, tick)),
		.name = thread_label(p, run->name),
		.state = state_names[run->state],
		.syscall = profile_string(p, run->syscall),
		.args = args,
		.kind = run->resource ? resource_kind_names[resource->kind] : NULL,
		.resource = resource->name,
		.wait_seconds = NAN,
		.holder_tid = holder ? holder->tid : NO_TID,
		.quality = quality_names[run->quality],
		.user_stack = user_stack,
		.calls = calls,
	};

	if (state_is_blocked(run->state))
		row.wait_seconds = ns_seconds((s64)run_length_ns(p, run));
	/* As text, since a reader of JSON may round numbers of 64 bits. */
	for (u32 i = 0; i < run->nr_args; i++)
		g_ptr_array_add(args,
				g_strdup_printf("0x%" PRIx64, run->args[i]));
	table_add(&r->table, &row);
}

static void print_syscall(struct report *r, const struct run *run)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (u32 i = 0; i < run->nr_args; i++) {
		u64 arg = run->args[i];

		g_string_append(text, i ? ", " : "");
		/* Counts, descriptors and -1 read best in decimal. */
		if ((s64)arg > -4096 && (s64)arg <= 65536)
			g_string_append_printf(text, "%" PRId64, (s64)arg);
		else
			g_string_append_printf(text, "%#" PRIx64, arg);
	}
	screen_wrap(&r->screen, 2, "system call %s(%s)",
		    profile_string(r->profile, run->syscall), text->str);
}

static char *waker_text(const struct profile *p, const struct wake *wake)
{
	if (wake->kind == WAKER_THREAD)
		return thread_text(p, wake->waker.tid, wake->waker.name);
	return g_strdup(wake->kind == WAKER_TIMER ? "a timer" : "an interrupt");
}

static u32 holder_name(const struct profile *p, const struct thread_ref *holder,
		       u64 tick)
{
	u32 thread = thread_by_tid(p, holder->tid, tick);

	return thread ? thread_name_at(p, thread, tick) : holder->name;
}

static void print_wait_of(struct report *r, const struct run *run, u64 tick)
{
	const struct profile *p = r->profile;
	const struct thread_ref *holder =
		resource_holder_at(p, run->resource, tick);
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "a wait of %s%s%s",
			run->flags & RUN_OLD ? "about " : "",
			word_duration(run_length_ns(p, run)).text,
			run->flags & RUN_UNFINISHED ? " and not over" : "");
	if (holder) {
		g_autofree char *who = thread_text(p, holder->tid,
						   holder_name(p, holder, tick));

		g_string_append_printf(text, "; held by %s", who);
	}
	if (run->wake && run->wake->kind) {
		g_autofree char *who = waker_text(p, run->wake);

		g_string_append_printf(text, "; woken by %s", who);
	}
	screen_wrap(&r->screen, 2, "%s", text->str);
}

static void print_sample(struct report *r, const struct run *run, u64 tick)
{
	const struct profile *p = r->profile;
	g_autofree char *what = run_describe(p, run);
	g_autofree char *who = run_thread_text(p, run);
	struct word moment = word_moment((s64)tick_time_ns(p, tick));

	screen_gap(&r->screen);
	if (run->state == STATE_RUNNING)
		screen_wrap(&r->screen, 0,
			    "%s  " BOLD "%s" PLAIN "  " GREEN "running" PLAIN
			    " on CPU %u",
			    moment.text, who, run->cpu);
	else
		screen_wrap(&r->screen, 0,
			    "%s  " BOLD "%s" PLAIN "  %s%s" PLAIN " %s %s",
			    moment.text, who, state_style(run->state),
			    state_names[run->state],
			    *what ? preposition(run) : "", what);
	if (state_is_blocked(run->state))
		print_wait_of(r, run, tick);
	if (run->syscall)
		print_syscall(r, run);
	print_stacks_with_values(&r->screen, p, run, 1, 4);
}

static bool write_samples(struct report *r, GError **err)
{
	u64 total = count_samples(r->sel), count = MIN(total, r->limit);
	g_autoptr(GArray) samples = NULL;
	struct run run;

	if (count > MAX_SAMPLES)
		return fail(err,
			    "%" PRIu64
			    " samples are more than the %d that can be listed: lower -n, or add a filter",
			    count, MAX_SAMPLES);
	samples = draw_samples(r->sel, count, total, r->seed);

	if (!report_is_text(r))
		table_begin(&r->table, "samples", columns);
	else if (count < total)
		screen_wrap(&r->screen, 0,
			    "%s of %s samples, picked at random (--seed %u)",
			    word_number(count).text, word_number(total).text,
			    r->seed);
	else
		screen_line(&r->screen, "%s sample%s", word_number(total).text,
			    plural(total));

	for (u32 i = 0; i < samples->len; i++) {
		const struct drawn_sample *sample =
			&g_array_index(samples, struct drawn_sample, i);

		thread_run_at(r->profile, sample->thread, sample->tick, &run);
		selection_trim(r->sel, &run);
		if (report_is_text(r))
			print_sample(r, &run, sample->tick);
		else
			add_row(r, &run, sample->tick);
	}
	if (!report_is_text(r))
		table_end(&r->table);
	return true;
}

const struct view samples_view = {
	.name = "samples",
	.write = write_samples,
	.text_limit = 10,
	.data_limit = 10,
	.options = TAKES_SEED,
};
