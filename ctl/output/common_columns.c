// SPDX-License-Identifier: GPL-2.0
/* Declares the estimate, the portion and the states once for all views. */
#include "output/common_columns.h"

#include "profile/timeline.h"

struct portion portion_of(const struct profile *profile,
			  const struct tally *part, const struct tally *whole)
{
	return (struct portion){
		.tally = *part,
		.whole = whole->samples,
		.seconds = samples_seconds(profile, part->samples),
		.estimate = tally_estimate(part, whole),
		.once = part->samples == 1,
	};
}

static struct word word_state(u64 samples, u64 whole)
{
	if (!samples)
		return (struct word){ "-" };
	return word_percent(share_of(samples, whole));
}

struct word word_states(const struct tally *part, u64 whole)
{
	const u64 *states = part->states;
	u64 blocked = states[STATE_SLEEPING] + states[STATE_UNINTERRUPTIBLE] +
		      states[STATE_STOPPED];
	struct word word;

	g_snprintf(word.text, sizeof(word.text), "%4s %5s %5s",
		   word_state(states[STATE_RUNNING], whole).text,
		   word_state(states[STATE_RUNNABLE], whole).text,
		   word_state(blocked, whole).text);
	return word;
}

struct word word_portion(const struct portion *portion)
{
	struct estimate e = portion->estimate;
	struct word word;

	if (portion->once)
		g_snprintf(word.text, sizeof(word.text), "%5.1f%% once ",
			   100 * e.share);
	else
		g_snprintf(word.text, sizeof(word.text), "%5.1f%% ±%-4.1f",
			   100 * e.share, 50 * (e.high - e.low));
	return word;
}

void show_id(GString *line, const struct table_cell *cell)
{
	g_string_append_printf(line, "%*" PRIu64, cell->column->width,
			       cell_integer(cell));
}

void show_count(GString *line, const struct table_cell *cell)
{
	g_string_append_printf(line, "%*s", cell->column->width,
			       word_number(cell_integer(cell)).text);
}

void show_percent(GString *line, const struct table_cell *cell)
{
	g_string_append_printf(line, "%*.1f%%", cell->column->width - 1,
			       100 * *(const double *)cell->value);
}

void show_string(GString *line, const struct table_cell *cell)
{
	g_string_append_printf(line, "%*s", cell->column->width,
			       *(const char *const *)cell->value);
}

static void show_portion(GString *line, const struct table_cell *cell)
{
	g_string_append(line, word_portion(cell->row).text);
}

static void show_states(GString *line, const struct table_cell *cell)
{
	const struct portion *portion = cell->row;

	g_string_append(line, word_states(&portion->tally, portion->whole).text);
}

const struct column estimate_columns[] = {
	{ "share", COL_REAL(estimate, share) },
	{ "low", COL_REAL(estimate, low) },
	{ "high", COL_REAL(estimate, high) },
	{},
};

const struct column portion_columns[] = {
	{ "samples", COL_INT(portion, tally.samples) },
	{ "seconds", COL_REAL(portion, seconds) },
	{ COL_GROUP(portion, estimate, estimate_columns) },
	{ "once", COL_BOOL(portion, once) },
	{ COL_TEXT_ONLY, SHOWN(0, " total", -12, show_portion) },
	{},
};

const struct column state_columns[] = {
	{ "running", COL_INT(portion, tally.states[STATE_RUNNING]) },
	{ "runnable", COL_INT(portion, tally.states[STATE_RUNNABLE]) },
	{ "sleeping", COL_INT(portion, tally.states[STATE_SLEEPING]) },
	{ "uninterruptible",
	  COL_INT(portion, tally.states[STATE_UNINTERRUPTIBLE]) },
	{ "stopped", COL_INT(portion, tally.states[STATE_STOPPED]) },
	{ COL_TEXT_ONLY, SHOWN(0, STATE_HEADING, 0, show_states), .indent = 1 },
	{},
};
