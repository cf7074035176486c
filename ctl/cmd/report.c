// SPDX-License-Identifier: GPL-2.0
/* sampctl report: parses the options of the views, and runs one. */
#include <string.h>

#include "cmd/command.h"
#include "util/parse.h"
#include "views/all_views.h"

#define TEXT_MIN_SHARE 0.005

enum {
	OPT_FUNCTION = 0x100,
	OPT_MATCH,
	OPT_SELF,
	OPT_MIN_SHARE,
	OPT_SEED,
	OPT_BY,
};

/* In the order of the bits of enum view_option. */
static const char *const view_option_names[] = {
	"--function",  "--match", "--self", "--reverse",
	"--min-share", "--seed",  "--by",
};

#define OTHER_VIEWS \
	"threads, lines, functions, tree, stacks, callers, callees, samples, values, waits, chains or critical"

struct report_options {
	const char *recording;
	const struct view *view;
	u32 given; /* enum view_option */
	struct report report;
};

static bool parse_view(const char *name, const struct view **view, GError **err)
{
	for (size_t i = 0; all_views[i]; i++) {
		*view = all_views[i];
		if (!strcmp((*view)->name, name))
			return true;
	}
	return fail_usage(err, "--view takes summary, " OTHER_VIEWS ", not '%s'",
			  name);
}

static bool parse_percent(const char *text, double *share, GError **err)
{
	char *end;

	*share = g_ascii_strtod(text, &end) / 100;
	if (end > text && (!*end || !strcmp(end, "%")) && *share >= 0 &&
	    *share <= 1)
		return true;
	return fail_usage(err,
			  "--min-share takes a percentage from 0 to 100, not '%s'",
			  text);
}

static bool parse_grain(const char *text, enum grain *grain, GError **err)
{
	if (!strcmp(text, "lines"))
		*grain = BY_LINE;
	else if (!strcmp(text, "functions"))
		*grain = BY_FUNCTION;
	else
		return fail_usage(err, "--by takes lines or functions, not '%s'",
				  text);
	return true;
}

static bool finish_options(struct report_options *opts, GError **err)
{
	const struct view *view = opts->view;
	struct report *report = &opts->report;
	int misplaced = g_bit_nth_lsf(opts->given & ~view->options, -1);
	bool text = report_is_text(report);

	if (misplaced >= 0)
		return fail_usage(err, "%s does not apply to --view %s",
				  view_option_names[misplaced], view->name);
	if ((view->options & TAKES_FUNCTION) && !report->function)
		return fail_usage(err, "--view %s needs --function NAME",
				  view->name);

	if (!report->limit)
		report->limit = text ? view->text_limit : view->data_limit;
	if (!(opts->given & TAKES_MIN_SHARE) && text)
		report->min_share = TEXT_MIN_SHARE;
	if (!(opts->given & TAKES_SEED))
		report->seed = g_random_int_range(0, 1000000);
	return true;
}

static error_t parse_view_option(int key, char *arg, struct report_options *opts)
{
	struct report *report = &opts->report;
	g_autoptr(GError) err = NULL;
	u64 seed = 0;

	switch (key) {
	case OPT_FUNCTION:
		opts->given |= TAKES_FUNCTION;
		report->function = arg;
		break;
	case OPT_MATCH:
		opts->given |= TAKES_MATCH;
		report->match = arg;
		break;
	case OPT_SELF:
		opts->given |= TAKES_SELF;
		report->by_self = true;
		break;
	case 'r':
		opts->given |= TAKES_REVERSE;
		report->reverse = true;
		break;
	case OPT_MIN_SHARE:
		opts->given |= TAKES_MIN_SHARE;
		parse_percent(arg, &report->min_share, &err);
		break;
	case OPT_SEED:
		opts->given |= TAKES_SEED;
		parse_number("--seed", arg, 0, UINT32_MAX, &seed, &err);
		report->seed = (u32)seed;
		break;
	case OPT_BY:
		opts->given |= TAKES_BY;
		parse_grain(arg, &report->grain, &err);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct report_options *opts = state->input;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->report.filter;
		break;
	case 'v':
		parse_view(arg, &opts->view, &err);
		break;
	case 'f':
		parse_format(arg, &opts->report.table.format, &err);
		break;
	case 'n':
		parse_limit(arg, &opts->report.limit, &err);
		break;
	case 'i':
	case ARGP_KEY_ARG:
		if (opts->recording)
			fail_usage(&err,
				   "report reads one recording; 'sampctl diff' compares two");
		opts->recording = arg;
		break;
	case ARGP_KEY_END:
		finish_options(opts, &err);
		break;
	default:
		return parse_view_option(key, arg, opts);
	}
	return option_result(err);
}

static const struct argp_option option_table[] = {
	{ "input", 'i', "FILE", 0, "The same as FILE", 0 },
	{ "view", 'v', "VIEW", 0, "summary (the default), " OTHER_VIEWS, 0 },
	{ "format", 'f', "FORMAT", 0, "text (the default), csv or json", 0 },
	{ "limit", 'n', "COUNT", 0,
	  "At most COUNT rows, samples, or values of an argument; 0 is all", 0 },
	{ "function", OPT_FUNCTION, "FUNCTION", 0,
	  "Whose callers, callees or values to give", 0 },
	{ "match", OPT_MATCH, "FUNCTION", 0,
	  "Only the rows of this function (lines, functions, callers, callees, critical)",
	  0 },
	{ "self", OPT_SELF, NULL, 0,
	  "Rank lines or functions by their own time", 0 },
	{ "by", OPT_BY, "WHAT", 0,
	  "Rank the critical path by lines (the default) or functions", 0 },
	{ "reverse", 'r', NULL, 0, "Grow the tree from the innermost frames", 0 },
	{ "min-share", OPT_MIN_SHARE, "PERCENT", 0,
	  "Leave smaller rows out of the tree or the critical path (default: 0.5 as text, else 0)",
	  0 },
	{ "seed", OPT_SEED, "NUMBER", 0, "Pick the same samples again", 0 },
	{},
};

static const struct argp_child children[] = {
	{ &filter_argp, 0, NULL, 1 },
	{},
};

static const struct argp report_argp = {
	.options = option_table,
	.parser = parse_option,
	.args_doc = "[FILE]",
	.doc = "Say where the time went in a recording (default: " DEFAULT_RECORDING
	       "; - is standard input). It needs no privilege and no other file.\v"
	       "Examples:\n"
	       "  sampctl report\n"
	       "  sampctl report db.data --view waits --thread 'worker*'\n"
	       "  sampctl report --view critical --thread 'worker*' --by functions\n"
	       "  sampctl report --view lines --my-code server --hide-idle\n"
	       "  sampctl report --view callees --function serve --match fsync\n"
	       "  sampctl report --view samples -n 10 --from 2.1s --to 2.4s\n"
	       "  sampctl report --view values --function fill_order --state blocked\n"
	       "  sampctl report --view threads --format csv",
	.children = children,
};

static bool report(struct report_options *opts, GError **err)
{
	struct profile *profile __destroy(profile) =
		profile_load(opts->recording ?: DEFAULT_RECORDING, err);
	struct selection *sel __destroy(selection) = NULL;

	if (!profile)
		return false;
	sel = selection_create(profile, &opts->report.filter);
	report_open(&opts->report, sel);
	return opts->view->write(&opts->report, err) && report_close(err);
}

static int run_report(int argc, char **argv)
{
	struct report_options opts = { .view = &summary_view,
				       .report.grain = BY_LINE };
	g_autoptr(GError) err = NULL;
	bool done;

	argp_parse(&report_argp, argc, argv, 0, NULL, &opts);
	done = report(&opts, &err);
	filter_deinit(&opts.report.filter);
	return done ? EXIT_DONE : error_report(err);
}

const struct command report_command = {
	.name = "report",
	.purpose = "Print the summary, or another view, of a recording",
	.run = run_report,
};
