/* SPDX-License-Identifier: GPL-2.0 */
/* What a view is, and the report that it writes. */
#ifndef SAMPCTL_VIEWS_VIEW_H
#define SAMPCTL_VIEWS_VIEW_H

#include "analysis/usage.h"
#include "output/common_columns.h"

#define NO_LIMIT UINT64_MAX

/* The samples to report on, the options, and where the output goes. */
struct report {
	const struct selection *sel;
	const struct profile *profile;
	struct screen screen;
	struct table table; /* It has the format, and writes to @screen. */

	u64 limit; /* The most rows. */
	const char *function; /* Whose callers, callees or values to give. */
	const char *match; /* Only rows of such functions, unless NULL. */
	double min_share; /* Of a node of the tree. */
	enum grain grain; /* What the critical path is ranked by. */
	struct filter filter; /* That of @sel, as the user gave it. */
	bool by_self;
	bool reverse;
	u32 seed;
};

/* The argument of --limit, where 0 is NO_LIMIT. */
bool parse_limit(const char *text, u64 *limit, GError **err);

/* Sets the samples and the output, and leaves the options as they are. */
void report_init(struct report *report, const struct selection *sel,
		 const struct screen *screen);

/* The same for standard output. A closed pipe ends the process quietly. */
void report_open(struct report *report, const struct selection *sel);
bool report_close(GError **err);

static inline bool report_is_text(const struct report *report)
{
	return report->table.format == FORMAT_TEXT;
}

/*
 * Ends a text of which only @shown of @total rows fitted the limit.
 * Adds nothing to CSV or JSON.
 */
void report_more(struct report *report, u64 shown, u64 total);

/* The options that only some views take. */
enum view_option {
	TAKES_FUNCTION = 1 << 0,
	TAKES_MATCH = 1 << 1,
	TAKES_SELF = 1 << 2,
	TAKES_REVERSE = 1 << 3,
	TAKES_MIN_SHARE = 1 << 4,
	TAKES_SEED = 1 << 5,
	TAKES_BY = 1 << 6,
};

struct view {
	const char *name; /* The argument of --view. */
	bool (*write)(struct report *report, GError **err);
	u64 text_limit; /* The default of --limit for text... */
	u64 data_limit; /* ...and for CSV and JSON. */
	u32 options; /* enum view_option */
};

extern const struct view summary_view;
extern const struct view threads_view;
extern const struct view lines_view;
extern const struct view functions_view;
extern const struct view tree_view;
extern const struct view stacks_view;
extern const struct view callers_view;
extern const struct view callees_view;
extern const struct view samples_view;
extern const struct view values_view;
extern const struct view waits_view;
extern const struct view chains_view;
extern const struct view critical_view;

#endif
