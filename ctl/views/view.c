// SPDX-License-Identifier: GPL-2.0
/* Opens, limits and closes a report. */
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

void report_init(struct report *report, const struct selection *sel,
		 const struct screen *screen)
{
	report->sel = sel;
	report->profile = sel->profile;
	report->screen = *screen;
	report->table.screen = &report->screen;
	report->table.profile = sel->profile;
}

void report_open(struct report *report, const struct selection *sel)
{
	struct screen screen;

	screen_init(&screen, stdout);
	report_init(report, sel, &screen);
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
	if (!report_is_text(report))
		return;
	if (!total)
		screen_line(&report->screen, "Nothing to show%s.",
			    report->sel->filtered ? " with these filters" : "");
	else if (shown < total)
		screen_line(&report->screen,
			    DIM "... and %s more: -n 0 shows all",
			    word_number(total - shown).text);
}
