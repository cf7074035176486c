// SPDX-License-Identifier: GPL-2.0
/*
 * The text of `perf script`. Its readers weigh a sample by the time until the
 * next one, so every sample is written out, in order of time.
 */
#include "export/chain.h"
#include "export/export.h"
#include "profile/timeline.h"

/* Tens of gigabytes of text. */
#define MAX_SAMPLES 100000000

/* A thread at its current run, with what each sample of that run repeats. */
struct lane {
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

	/* Readers strip one "+0x...", which must not be that of "object+0x10". */
	g_string_append_printf(text, "\t%16" PRIx64 " %s%s (%s)\n",
			       frame->offset, frame->name,
			       frame->named || !frame->object ? "" : "+0x0",
			       frame->kernel ? "[kernel.kallsyms]" : object);
}

static void lane_render(struct lane *lane)
{
	const struct profile *profile = lane->at.sel->profile;
	const struct run *run = &lane->at.run;
	const struct thread *thread = profile_thread(profile, run->thread);
	g_autofree char *name = one_word(thread_label(profile, run->name));
	g_autoptr(GPtrArray) frames = g_ptr_array_new();
	struct chain chain = run_chain(run);
	GString *stack = g_string_new(NULL);

	lane->head = g_strdup_printf("%-15s %u/%u [%03u]", name, thread->tgid,
				     thread->tid, run->cpu);
	chain_frames(profile, &chain, frames);
	for (u32 i = frames->len; i--;)
		append_frame(stack, profile, frames->pdata[i]);
	lane->stack = g_string_free(stack, false);
}

static void lane_clear(struct lane *lane)
{
	g_clear_pointer(&lane->head, g_free);
	g_clear_pointer(&lane->stack, g_free);
}

/* Writes the sample at the head of the run. False if it was the thread's last. */
static bool lane_step(struct lane *lane, FILE *out)
{
	const struct profile *profile = lane->at.sel->profile;
	struct run *run = &lane->at.run;
	u64 us = tick_time_ns(profile, run->tick) / NSEC_PER_USEC;

	if (!lane->head)
		lane_render(lane);
	fprintf(out,
		"%s %" PRIu64 ".%06" PRIu64 ": %" PRIu64 " wall-clock:\n%s\n",
		lane->head, us / G_USEC_PER_SEC, us % G_USEC_PER_SEC,
		NSEC_PER_SEC / profile->session.hz, lane->stack);
	run->tick++;
	if (--run->count)
		return true;
	lane_clear(lane);
	return run_cursor_next(&lane->at);
}

static int compare_lanes(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	const struct run *x = &((const struct lane *)a)->at.run;
	const struct run *y = &((const struct lane *)b)->at.run;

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

bool export_perf_script(FILE *out, const struct selection *sel, GError **err)
{
	u32 nr_threads = sel->profile->threads->len;
	g_autofree struct lane *lanes = g_new0(struct lane, nr_threads);
	g_autoptr(GSequence) queue = g_sequence_new(NULL);

	if (!check_size(sel, err))
		return false;
	for (u32 thread = 1; thread < nr_threads; thread++) {
		lanes[thread].at = selection_thread_runs(sel, thread);
		if (run_cursor_next(&lanes[thread].at))
			g_sequence_insert_sorted(queue, &lanes[thread],
						 compare_lanes, NULL);
	}
	while (!g_sequence_is_empty(queue) && !ferror(out)) {
		GSequenceIter *first = g_sequence_get_begin_iter(queue);

		if (lane_step(g_sequence_get(first), out))
			g_sequence_sort_changed(first, compare_lanes, NULL);
		else
			g_sequence_remove(first);
	}
	for (u32 thread = 1; thread < nr_threads; thread++)
		lane_clear(&lanes[thread]);
	return true;
}
