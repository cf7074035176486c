/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_VIEWS_VIEW_H
#define SAMPCTL_VIEWS_VIEW_H

#include "output/screen.h"
#include "output/table.h"

#define NO_LIMIT UINT64_MAX

/* A question to a recording, and where its answer goes. */
struct report {
	const struct selection *sel;
	const struct profile *profile;
	struct screen screen; /* For text. */
	struct table table; /* For the other formats. */

	u64 limit; /* The most rows. */
	const char *function; /* Whose callers or callees to give. */
	const char *match; /* Only rows of such functions, unless NULL. */
	double min_share; /* Of a node of the tree. */
	bool by_self;
	bool reverse;
	u32 seed;
};

/* The argument of --limit, where 0 is NO_LIMIT. */
bool parse_limit(const char *text, u64 *limit, GError **err);

/* The answer goes to standard output. A closed pipe ends the process quietly. */
void report_open(struct report *report, const struct selection *sel);
bool report_close(GError **err);

static inline bool report_is_text(const struct report *report)
{
	return report->table.format == FORMAT_TEXT;
}

/* Ends a text of which only @shown of @total rows fitted the limit. */
void report_more(struct report *report, u64 shown, u64 total);

/* Running, runnable and blocked samples, as three shares of @whole. */
#define STATE_HEADING " run queue block"
struct word state_columns(const struct tally *part, const struct tally *whole);

/* "31.2% ±1.4", in a column of SHARE_COLUMNS. */
#define SHARE_COLUMNS 12
struct word share_column(const struct tally *part, const struct tally *whole);

bool view_summary(struct report *report, GError **err);
bool view_threads(struct report *report, GError **err);
bool view_lines(struct report *report, GError **err);
bool view_functions(struct report *report, GError **err);
bool view_tree(struct report *report, GError **err);
bool view_stacks(struct report *report, GError **err);
bool view_callers(struct report *report, GError **err);
bool view_callees(struct report *report, GError **err);
bool view_samples(struct report *report, GError **err);
bool view_waits(struct report *report, GError **err);
bool view_chains(struct report *report, GError **err);

#endif
