// SPDX-License-Identifier: GPL-2.0
#include "views/view.h"

#include <signal.h>

#include "util/parse.h"

bool parse_limit(const char *text, u64 *limit, GError **err)
{
	if (!parse_number("--limit", text, 0, UINT32_MAX, limit, err))
		return false;
	*limit = *limit ?: NO_LIMIT;
	return true;
}

void report_open(struct report *report, const struct selection *sel)
{
	report->sel = sel;
	report->profile = sel->profile;
	report->table.file = stdout;
	screen_init(&report->screen, stdout);
	signal(SIGPIPE, SIG_DFL);
}

bool report_close(GError **err)
{
	if (fflush(stdout) || ferror(stdout))
		return fail(err, "cannot write the report: %m");
	return true;
}

void report_more(struct report *report, u64 shown, u64 total)
{
	if (!total)
		screen_line(&report->screen, "Nothing to show%s.",
			    report->sel->filtered ? " with these filters" : "");
	else if (shown < total)
		screen_line(&report->screen,
			    DIM "... and %s more: -n 0 shows all",
			    word_number(total - shown).text);
}

static struct word state_column(u64 samples, const struct tally *whole)
{
	if (!samples)
		return (struct word){ "-" };
	return word_percent(share_of(samples, whole->samples));
}

struct word state_columns(const struct tally *part, const struct tally *whole)
{
	const u64 *states = part->states;
	u64 blocked = states[STATE_SLEEPING] + states[STATE_UNINTERRUPTIBLE] +
		      states[STATE_STOPPED];
	struct word word;

	g_snprintf(word.text, sizeof(word.text), "%4s %5s %5s",
		   state_column(states[STATE_RUNNING], whole).text,
		   state_column(states[STATE_RUNNABLE], whole).text,
		   state_column(blocked, whole).text);
	return word;
}

struct word share_column(const struct tally *part, const struct tally *whole)
{
	struct estimate e = tally_estimate(part, whole);
	struct word word;

	if (part->samples == 1)
		g_snprintf(word.text, sizeof(word.text), "%5.1f%% once ",
			   100 * e.share);
	else
		g_snprintf(word.text, sizeof(word.text), "%5.1f%% ±%-4.1f",
			   100 * e.share, 50 * (e.high - e.low));
	return word;
}
