// SPDX-License-Identifier: GPL-2.0
/* Matches threads, states and functions against the trigger's options. */
#include "flight/matcher.h"

#include <stdio.h>

#include "profile/pattern.h"
#include "util/text.h"

enum match {
	MATCH_THREAD = 1 << 0,
	MATCH_FUNCTION = 1 << 1,
	MATCH_EXCLUDED = 1 << 2,
};

static void store_matches(GByteArray *table, u8 matches)
{
	g_byte_array_append(table, &matches, 1);
}

/* Number 0 stands for none, and matches nothing. */
static u8 matches_of(const GByteArray *table, u32 number)
{
	return number ? table->data[number - 1] : 0;
}

void matcher_init(struct matcher *matcher, const struct flight_options *options)
{
	matcher->options = options;
	matcher->strings = g_byte_array_new();
	matcher->frames = g_byte_array_new();
	matcher->stacks = g_byte_array_new();
}

void matcher_deinit(struct matcher *matcher)
{
	g_byte_array_unref(matcher->stacks);
	g_byte_array_unref(matcher->frames);
	g_byte_array_unref(matcher->strings);
}

static bool names_waits(const struct flight_options *options)
{
	return options->threads.count || options->functions.count;
}

void matcher_begin(struct matcher *matcher, const struct session_record *session)
{
	matcher->states = 1U << STATE_RUNNABLE | 1U << STATE_UNINTERRUPTIBLE;
	/* Most of a machine sleeps for long, and nothing is wrong. */
	if (session->scope != SCOPE_ALL || names_waits(matcher->options))
		matcher->states |= 1U << STATE_SLEEPING | 1U << STATE_STOPPED;
	if (matcher->options->states)
		matcher->states = matcher->options->states;
}

static bool names_thread(const struct patterns *patterns, const char *text)
{
	for (u32 i = 0; i < patterns->count; i++) {
		if (pattern_matches(patterns->items[i], text))
			return true;
	}
	return false;
}

static bool names_function(const struct patterns *patterns, const char *text)
{
	struct frame frame = { .name = text };

	for (u32 i = 0; i < patterns->count; i++) {
		if (pattern_matches_function(patterns->items[i], &frame))
			return true;
	}
	return false;
}

static u8 match_string(const struct flight_options *options, const char *raw)
{
	g_autofree char *text = text_printable(raw);

	return (names_thread(&options->threads, text) ? MATCH_THREAD : 0) |
	       (names_function(&options->functions, text) ? MATCH_FUNCTION : 0) |
	       (names_function(&options->excluded, text) ? MATCH_EXCLUDED : 0);
}

void matcher_add_record(struct matcher *matcher, const struct record *record)
{
	if (record->type == RECORD_STRING)
		store_matches(matcher->strings,
			      match_string(matcher->options, record->string.text));
	else if (record->type == RECORD_FRAME)
		store_matches(matcher->frames,
			      matches_of(matcher->strings,
					 record->frame.function));
	else if (record->type == RECORD_STACK)
		store_matches(matcher->stacks,
			      matches_of(matcher->stacks, record->stack.caller) |
				      matches_of(matcher->frames,
						 record->stack.frame));
}

static bool wants_thread(const struct matcher *matcher,
			 const struct thread_record *thread)
{
	const struct patterns *threads = &matcher->options->threads;
	char tid[sizeof("4294967295")];

	if (thread->flags & THREAD_OUTSIDE)
		return false;
	if (!threads->count ||
	    matches_of(matcher->strings, thread->name) & MATCH_THREAD)
		return true;
	snprintf(tid, sizeof(tid), "%u", thread->tid);
	return names_thread(threads, tid);
}

bool matcher_wants(const struct matcher *matcher,
		   const struct process_record *process,
		   const struct thread_record *thread,
		   const struct run_record *run)
{
	const struct flight_options *options = matcher->options;
	u8 matches = matches_of(matcher->stacks, run->kernel_stack) |
		     matches_of(matcher->stacks, run->user_stack);

	if (!(matcher->states & 1U << run->state))
		return false;
	/* That is how a kernel thread waits for work. */
	if (run->state == STATE_SLEEPING && process->flags & PROCESS_KERNEL &&
	    !names_waits(options))
		return false;
	if (options->functions.count && !(matches & MATCH_FUNCTION))
		return false;
	return !(matches & MATCH_EXCLUDED) && wants_thread(matcher, thread);
}
