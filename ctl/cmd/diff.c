// SPDX-License-Identifier: GPL-2.0
/* sampctl diff: compares two recordings. */
#include <string.h>

#include "cmd/command.h"
#include "util/parse.h"
#include "views/diff.h"

#define TEXT_LIMIT 10

struct diff_options {
	const char *recordings[NR_SIDES];
	u32 sections;
	struct filter filter;
	struct report report;
};

static bool parse_section(const char *name, u32 *sections, GError **err)
{
	for (int what = 0; what < NR_COMPARED; what++) {
		if (!strcmp(name, compared_names[what])) {
			*sections |= 1U << what;
			return true;
		}
	}
	return fail_usage(err, "--view takes functions, lines or waits, not '%s'",
			  name);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct diff_options *opts = state->input;
	struct report *report = &opts->report;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->filter;
		break;
	case 'v':
		parse_section(arg, &opts->sections, &err);
		break;
	case 'f':
		parse_format(arg, &report->table.format, &err);
		break;
	case 'n':
		parse_limit(arg, &report->limit, &err);
		break;
	case ARGP_KEY_ARG:
		if (state->arg_num < NR_SIDES)
			opts->recordings[state->arg_num] = arg;
		break;
	case ARGP_KEY_END:
		if (state->arg_num != NR_SIDES)
			fail_usage(&err,
				   "diff takes two recordings: BEFORE and AFTER");
		if (!opts->sections)
			opts->sections = (1U << NR_COMPARED) - 1;
		if (!report->limit)
			report->limit = report_is_text(report) ? TEXT_LIMIT :
								 NO_LIMIT;
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static const struct argp_option option_table[] = {
	{ "view", 'v', "VIEW", 0, "Only functions, lines or waits", 0 },
	{ "format", 'f', "FORMAT", 0, "text (the default), csv or json", 0 },
	{ "limit", 'n', "COUNT", 0, "At most COUNT rows of each kind; 0 is all",
	  0 },
	{},
};

static const struct argp_child children[] = {
	{ &filter_argp, 0, NULL, 1 },
	{},
};

static const struct argp diff_argp = {
	.options = option_table,
	.parser = parse_option,
	.args_doc = "BEFORE AFTER",
	.doc = "Say what changed between two recordings, in seconds and in share. "
	       "They may differ in length, rate and build.\v"
	       "Examples:\n"
	       "  sampctl diff sampctl.data.old sampctl.data\n"
	       "  sampctl diff slow.data fixed.data --hide-idle --view waits\n"
	       "  sampctl diff slow.data fixed.data --my-code 'server*' --format csv",
	.children = children,
};

static bool diff(struct diff_options *opts, GError **err)
{
	struct profile *before __destroy(profile) =
		profile_load(opts->recordings[BEFORE], err);
	struct profile *after __destroy(profile) =
		before ? profile_load(opts->recordings[AFTER], err) : NULL;
	struct selection *earlier __destroy(selection) = NULL;
	struct selection *later __destroy(selection) = NULL;

	if (!after)
		return false;
	earlier = selection_create(before, &opts->filter);
	later = selection_create(after, &opts->filter);
	report_open(&opts->report, later);
	view_diff(&opts->report, (const struct selection *[]){ earlier, later },
		  opts->sections);
	return report_close(err);
}

static int run_diff(int argc, char **argv)
{
	struct diff_options opts = {};
	g_autoptr(GError) err = NULL;
	bool done;

	argp_parse(&diff_argp, argc, argv, 0, NULL, &opts);
	done = diff(&opts, &err);
	filter_deinit(&opts.filter);
	return done ? EXIT_DONE : error_report(err);
}

const struct command diff_command = {
	.name = "diff",
	.purpose = "Say what changed between two recordings",
	.run = run_diff,
};
