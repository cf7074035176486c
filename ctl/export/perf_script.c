// SPDX-License-Identifier: GPL-2.0
/*
 * The text of `perf script`. Its readers weigh a sample by the time until the
 * next one, so every sample is written out, in order of time.
 */
#include "export/export.h"
#include "export/joined_stack.h"
#include "profile/names.h"
#include "profile/timeline.h"

/* Tens of gigabytes of text. */
#define MAX_SAMPLES 100000000

/* A thread at its current run, with what each sample of that run repeats. */
struct thread_cursor {
	struct run_cursor at;
	char *head;
	char *stack;
};

/* Readers split at spaces, and take a line that begins with # for a comment. */
static char *one_word(const char *text)
{
	char *word = g_strdelimit(g_strdup(text), " ", '_');

	if (word[0] == '#')
		word[0] = '_';
	return word;
}

static void append_frame(GString *text, const struct profile *profile,
			 const struct frame *frame)
{
	const char *path = profile_object(profile, frame->object)->path;
	g_autofree char *object = one_word(*path ? path : "[unknown]");

	/*
	 * Readers strip one "+0x...". Add one, so that "object+0x10" keeps its
	 * own.
	 */
	g_string_append_printf(text, "\t%16" PRIx64 " %s%s (%s)\n",
			       frame->offset, frame->name,
			       frame->named || !frame->object ? "" : "+0x0",
			       frame->kernel ? "[kernel.kallsyms]" : object);
}

static void cursor_render(struct thread_cursor *cursor)
{
	const struct profile *profile = cursor->at.sel->profile;
	const struct run *run = &cursor->at.run;
	const struct thread *thread = profile_thread(profile, run->thread);
	g_autofree char *name = one_word(thread_label(profile, run->name));
	g_autoptr(GPtrArray) frames = g_ptr_array_new();
	struct joined_stack joined = joined_stack_of(run);
	GString *stack = g_string_new(NULL);

	cursor->head = g_strdup_printf("%-15s %u/%u [%03u]", name, thread->tgid,
				       thread->tid, run->cpu);
	joined_stack_frames(profile, &joined, frames);
	for (u32 i = frames->len; i--;)
		append_frame(stack, profile, frames->pdata[i]);
	cursor->stack = g_string_free(stack, false);
}

static void cursor_clear(struct thread_cursor *cursor)
{
	g_clear_pointer(&cursor->head, g_free);
	g_clear_pointer(&cursor->stack, g_free);
}

/* Writes the sample at the head of the run. False if it was the thread's last. */
static bool cursor_step(struct thread_cursor *cursor, FILE *out)
{
	const struct profile *profile = cursor->at.sel->profile;
	struct run *run = &cursor->at.run;
	u64 us = tick_time_ns(profile, run->tick) / NSEC_PER_USEC;

	if (!cursor->head)
		cursor_render(cursor);
	fprintf(out,
		"%s %" PRIu64 ".%06" PRIu64 ": %" PRIu64 " wall-clock:\n%s\n",
		cursor->head, us / G_USEC_PER_SEC, us % G_USEC_PER_SEC,
		NSEC_PER_SEC / profile->session.hz, cursor->stack);
	run->tick++;
	if (--run->count)
		return true;
	cursor_clear(cursor);
	return run_cursor_next(&cursor->at);
}

static int compare_cursors(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	const struct run *x = &((const struct thread_cursor *)a)->at.run;
	const struct run *y = &((const struct thread_cursor *)b)->at.run;

	if (x->tick != y->tick)
		return x->tick < y->tick ? -1 : 1;
	return (x->thread > y->thread) - (x->thread < y->thread);
}

static bool check_size(const struct selection *sel, GError **err)
{
	u64 samples = 0;

	for_each_run(sel, at) {
		samples += at.run.count;
		if (samples > MAX_SAMPLES)
			return fail(err,
				    "perf-script takes %d samples at most: narrow them with --hide-idle, --thread, --from or --to",
				    MAX_SAMPLES);
	}
	return true;
}

bool export_perf_script(const struct export_job *job, GError **err)
{
	const struct selection *sel = job->sel;
	FILE *out = job->out;
	u32 nr_threads = sel->profile->threads->len;
	g_autofree struct thread_cursor *cursors =
		g_new0(struct thread_cursor, nr_threads);
	g_autoptr(GSequence) queue = g_sequence_new(NULL);

	if (!check_size(sel, err))
		return false;
	for (u32 thread = 1; thread < nr_threads; thread++) {
		cursors[thread].at = selection_thread_runs(sel, thread);
		if (run_cursor_next(&cursors[thread].at))
			g_sequence_insert_sorted(queue, &cursors[thread],
						 compare_cursors, NULL);
	}
	while (!g_sequence_is_empty(queue) && !ferror(out)) {
		GSequenceIter *first = g_sequence_get_begin_iter(queue);

		if (cursor_step(g_sequence_get(first), out))
			g_sequence_sort_changed(first, compare_cursors, NULL);
		else
			g_sequence_remove(first);
	}
	for (u32 thread = 1; thread < nr_threads; thread++)
		cursor_clear(&cursors[thread]);
	return true;
}
