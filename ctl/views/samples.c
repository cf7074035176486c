// SPDX-License-Identifier: GPL-2.0
#include "output/frames.h"
#include "output/phrases.h"
#include "output/wait_chain.h"
#include "profile/names.h"
#include "profile/timeline.h"
#include "views/view.h"

#define MAX_SAMPLES 5000000

struct sample {
	u64 tick;
	u32 thread;
};

static u64 count_samples(const struct selection *sel)
{
	u64 total = 0;

	for_each_run(sel, cursor) {
		if (cursor.run.state != STATE_LOST)
			total += cursor.run.count;
	}
	return total;
}

static int compare_numbers(const void *a, const void *b)
{
	return descending(*(const u64 *)b, *(const u64 *)a);
}

/* Robert Floyd's way to draw @count different numbers below @total. Sorted. */
static GArray *draw(u64 count, u64 total, u32 seed)
{
	GArray *numbers = g_array_sized_new(FALSE, TRUE, sizeof(u64), count);
	g_autoptr(GHashTable)
		drawn = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);

	g_array_set_size(numbers, count);
	for (u64 i = 0; i < count; i++) {
		u64 *number = &g_array_index(numbers, u64, i);
		u64 most = total - count + i;

		*number = (u64)g_rand_int(random) << 32;
		*number = (*number | g_rand_int(random)) % (most + 1);
		if (g_hash_table_contains(drawn, number))
			*number = most;
		g_hash_table_add(drawn, number);
	}
	g_array_sort(numbers, compare_numbers);
	return numbers;
}

static int compare_samples(const void *a, const void *b)
{
	return compare_numbers(&((const struct sample *)a)->tick,
			       &((const struct sample *)b)->tick);
}

static GArray *pick(const struct selection *sel, u64 count, u64 total, u32 seed)
{
	GArray *samples = g_array_new(FALSE, FALSE, sizeof(struct sample));
	g_autoptr(GArray) numbers = draw(count, total, seed);
	const u64 *number = (const u64 *)numbers->data;
	u64 passed = 0;

	for_each_run(sel, cursor) {
		const struct run *run = &cursor.run;

		if (run->state == STATE_LOST)
			continue;
		while (samples->len < count &&
		       number[samples->len] - passed < run->count) {
			struct sample sample = {
				run->tick + number[samples->len] - passed,
				run->thread,
			};

			g_array_append_val(samples, sample);
		}
		passed += run->count;
	}
	g_array_sort(samples, compare_samples);
	return samples;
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
	enum resource_kind kind = profile_resource(p, run->resource)->kind;
	g_autofree char *what = run_describe(p, run);
	g_autofree char *who =
		thread_text(p, profile_thread(p, run->thread)->tid, run->name);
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
			    *what ? preposition(kind) : "", what);
	if (state_is_blocked(run->state))
		print_wait_of(r, run, tick);
	if (run->syscall)
		print_syscall(r, run);
	print_full_stacks(&r->screen, p, run, 4);
}

static void add_row(struct report *r, const struct run *run, u64 tick)
{
	const struct profile *p = r->profile;
	const struct thread *thread = profile_thread(p, run->thread);
	const struct resource *resource = profile_resource(p, run->resource);
	const struct thread_ref *holder =
		resource_holder_at(p, run->resource, tick);
	json_t *args = json_array();

	/* As text, since a reader of JSON may round numbers of 64 bits. */
	for (u32 i = 0; i < run->nr_args; i++)
		json_array_append_new(args,
				      json_sprintf("0x%" PRIx64, run->args[i]));
	table_add(&r->table,
		  json_pack("[Io IIs sI so s?s o?o? s oo]", tick,
			    json_seconds((s64)tick_time_ns(p, tick)),
			    (u64)thread->tid, (u64)thread->tgid,
			    profile_string(p, run->name), state_names[run->state],
			    (u64)run->cpu, profile_string(p, run->syscall), args,
			    run->resource ? resource_kind_names[resource->kind] :
					    NULL,
			    resource->name,
			    state_is_blocked(run->state) ?
				    json_seconds((s64)run_length_ns(p, run)) :
				    NULL,
			    holder ? json_integer(holder->tid) : NULL,
			    quality_names[run->quality],
			    stack_json(p, run->kernel_stack),
			    stack_json(p, run->user_stack)));
}

bool view_samples(struct report *r, GError **err)
{
	u64 total = count_samples(r->sel), count = MIN(total, r->limit);
	g_autoptr(GArray) samples = NULL;
	struct run run;

	if (count > MAX_SAMPLES)
		return fail(err,
			    "%" PRIu64
			    " samples are more than the %d that can be listed: lower -n, or add a filter",
			    count, MAX_SAMPLES);
	samples = pick(r->sel, count, total, r->seed);

	if (!report_is_text(r))
		table_begin(&r->table, "samples",
			    "tick time tid tgid name state cpu syscall args kind resource wait_seconds holder_tid quality kernel_stack user_stack");
	else if (count < total)
		screen_wrap(&r->screen, 0,
			    "%s of %s samples, picked at random (--seed %u)",
			    word_number(count).text, word_number(total).text,
			    r->seed);
	else
		screen_line(&r->screen, "%s sample%s", word_number(total).text,
			    plural(total));

	for (u32 i = 0; i < samples->len; i++) {
		const struct sample *sample =
			&g_array_index(samples, struct sample, i);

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
