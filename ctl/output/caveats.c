// SPDX-License-Identifier: GPL-2.0
/* Words what a recording lost or left out, and chooses among its notes. */
#include "output/caveats.h"

#include <linux/stacksampler.h>

#include "output/phrases.h"
#include "output/runtime_advice.h"
#include "output/screen.h"
#include "profile/arguments.h"
#include "profile/timeline.h"

#define MAX_SHOWN_TRIGGERS 3
/* Losses are seldom even, and from this share on they can reorder the rest. */
#define HEAVY_LOSS 0.1
#define HEAVY_SHEDDING 0.5

#define add_caveat(list, ...) \
	g_ptr_array_add(list, g_strdup_printf(__VA_ARGS__))

#define FELL_BEHIND ", as sampctl fell behind: lower -F"

static const char *advice_on_dropped(u64 causes)
{
	if (causes & LOSS_READER)
		return FELL_BEHIND;
	/* An old recording has no causes. */
	return causes ? ": raise --buffer-size" :
			": raise --buffer-size or lower -F";
}

static const char *advice_on_shed(u64 causes)
{
	if (causes & LOSS_READER)
		return FELL_BEHIND;
	return causes == LOSS_BUFFER ?
		       ", as the buffer was nearly full: raise --buffer-size" :
		       ", as the rate cost too much: lower -F";
}

/* The intervals take each thread's sample for a trial of its own. */
static const char *warning_on_shed(const struct clock_record *clock)
{
	if (!(clock->loss_causes & (LOSS_READER | LOSS_BUFFER)) ||
	    share_of(clock->shed_ticks, clock->tick) < HEAVY_SHEDDING)
		return "";
	return " If threads move in step, shares may be off by more than their intervals.";
}

static void add_losses(GPtrArray *list, const struct groups *groups)
{
	const struct profile *p = groups->sel->profile;
	const struct clock_record *clock = &p->clock;
	u64 lost = groups->all.states[STATE_LOST];
	double share = share_of(lost, groups->all.samples);

	if (lost)
		add_caveat(list,
			   "Lost: %s sample%s (%s), which count in every total.%s",
			   word_number(lost).text, plural(lost),
			   word_percent(share).text,
			   share >= HEAVY_LOSS ?
				   " Losses can be uneven, so the shares and the verdict may be wrong." :
				   "");
	if (clock->dropped_captures)
		add_caveat(list, "The buffer had no room for %s capture%s%s.",
			   word_number(clock->dropped_captures).text,
			   plural(clock->dropped_captures),
			   advice_on_dropped(clock->loss_causes));
	if (clock->shed_ticks)
		add_caveat(list, "The sampler shed %s tick%s%s.",
			   word_number(clock->shed_ticks).text,
			   plural(clock->shed_ticks),
			   advice_on_shed(clock->loss_causes));
	if (clock->late_ticks)
		add_caveat(list, "The timer was held up, and skipped %s tick%s.",
			   word_number(clock->late_ticks).text,
			   plural(clock->late_ticks));
	if (clock->missed_threads)
		add_caveat(list,
			   "The module had no room for %s thread%s, never sampled.",
			   word_number(clock->missed_threads).text,
			   plural(clock->missed_threads));
	if (clock->shed_ticks)
		add_caveat(list,
			   "The true rate was %.*f Hz: a sample also counts for the ticks shed just before it.%s",
			   true_hz(p) < 10, true_hz(p), warning_on_shed(clock));
}

static void add_values(GPtrArray *list, const struct profile *p)
{
	if (!profile_has_values(p))
		return;
	if (p->values->len > 1)
		add_caveat(list,
			   "The recording holds the values of arguments, which may be secrets: see --view samples and --view values.");
	else
		add_caveat(list, NO_VALUES_FOUND);
}

static void add_flight(GPtrArray *list, const struct profile *p)
{
	u64 kept = recorded_ticks(p, 0, p->end_tick);
	GString *text;

	if (!p->gaps->len && !p->triggers->len)
		return;
	text = g_string_new(NULL);
	g_string_printf(text,
			"Flight recorder: kept %.1f s of %.1f s, with %u gap%s, for %u trigger%s",
			samples_seconds(p, kept), samples_seconds(p, p->end_tick),
			p->gaps->len, plural(p->gaps->len), p->triggers->len,
			plural(p->triggers->len));
	for (u32 i = 0; i < MIN(p->triggers->len, MAX_SHOWN_TRIGGERS); i++) {
		const struct trigger_record *trigger =
			&g_array_index(p->triggers, struct trigger_record, i);
		g_autofree char *who =
			thread_text(p, profile_thread(p, trigger->thread)->tid,
				    thread_name_at(p, trigger->thread,
						   trigger->tick));

		g_string_append_printf(
			text, "%s %s at %s", i ? "," : ":", who,
			word_moment((s64)tick_time_ns(p, trigger->tick)).text);
	}
	g_string_append(text,
			p->triggers->len > MAX_SHOWN_TRIGGERS ? ", ..." : ".");
	g_ptr_array_add(list, g_string_free(text, FALSE));
}

static int compare_notes(const void *a, const void *b, void *data)
{
	const struct note_record *x = a, *y = b;
	const u32 *unnamed = data;

	return descending(!x->object, !y->object) ?:
		       descending(unnamed[x->object], unnamed[y->object]);
}

/* Those about symbols come last, the file with most unnamed frames first. */
static void add_notes(GPtrArray *list, const struct profile *p, u32 max_files)
{
	g_autofree u32 *unnamed = g_new0(u32, p->objects->len);
	g_autoptr(GArray) notes = g_array_copy(p->notes);
	u32 files = 0;

	for (u32 id = 1; id < p->frames->len; id++)
		unnamed[profile_frame(p, id)->object] +=
			!profile_frame(p, id)->named;
	g_array_sort_with_data(notes, compare_notes, unnamed);
	for (u32 i = 0; i < notes->len; i++) {
		const struct note_record *note =
			&g_array_index(notes, struct note_record, i);

		if (note_is_of_missing_map(p, note))
			continue;
		if (!note->object || files++ < max_files)
			add_caveat(list, "%s", profile_string(p, note->text));
	}
	if (files > max_files)
		add_caveat(list,
			   "... and %u more on symbols: report --format json",
			   files - max_files);
}

GPtrArray *caveats_of(const struct groups *groups, u32 max_files)
{
	const struct profile *p = groups->sel->profile;
	GPtrArray *list = g_ptr_array_new_with_free_func(g_free);

	if (p->ending == ENDING_CUT)
		add_caveat(list,
			   "The recording was cut short: this is all of it up to its last whole chunk.");
	if (p->ending == ENDING_DAMAGED)
		add_caveat(list,
			   "The recording has a damaged chunk: this is all of it before that.");
	add_values(list, p);
	add_losses(list, groups);
	if (p->clock.paused_ns)
		add_caveat(list, "Paused for %s, which is left out.",
			   word_duration(p->clock.paused_ns).text);
	add_flight(list, p);
	add_runtime_advice(list, groups->sel);
	add_notes(list, p, max_files);
	return list;
}

char *stack_quality_text(const struct groups *groups)
{
	const u64 *counts = groups->qualities;
	u64 truncated = counts[STACK_CAPPED] + counts[STACK_TRUNCATED];
	u64 all = counts[STACK_WHOLE] + truncated + counts[STACK_UNREADABLE];
	u32 stack_size = groups->sel->profile->session.stack_size;
	GString *text;

	if (!all)
		return g_strdup("User stacks: none.");
	text = g_string_new(NULL);
	g_string_printf(text,
			"User stacks: %s whole, %s truncated, %s unreadable.",
			word_percent(share_of(counts[STACK_WHOLE], all)).text,
			word_percent(share_of(truncated, all)).text,
			word_percent(share_of(counts[STACK_UNREADABLE], all)).text);
	if (counts[STACK_CAPPED])
		g_string_append_printf(
			text, " %s went past %uK%s.",
			word_percent(share_of(counts[STACK_CAPPED], all)).text,
			stack_size >> 10,
			stack_size < STACKSAMPLER_MAX_STACK_SIZE ?
				": raise --stack-size" :
				", the most that can be copied");
	return g_string_free(text, FALSE);
}
