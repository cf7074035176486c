// SPDX-License-Identifier: GPL-2.0
/* Parses and checks --trigger-wait and the options that go with it. */
#include "flight/options.h"

#include <string.h>

#include "profile/names.h"
#include "util/parse.h"

#define DEFAULT_KEEP_NS (10 * NSEC_PER_SEC)
#define MAX_TIME_NS (3600 * NSEC_PER_SEC)
#define DEFAULT_MAX_GROWTH (32 << 20)
#define LEAST_SIZE (16 << 10)
#define GREATEST_SIZE (UINT64_C(1) << 40)

enum {
	OPT_TRIGGER_WAIT = 0x600,
	OPT_KEEP,
	OPT_THREAD,
	OPT_STATE,
	OPT_FUNCTION,
	OPT_EXCLUDE,
	OPT_MAX_SIZE,
	OPT_MAX_GROWTH,
};

static const struct argp_option option_table[] = {
	{ "trigger-wait", OPT_TRIGGER_WAIT, "TIME", 0,
	  "Save only the windows around waits of at least TIME", 0 },
	{ "keep", OPT_KEEP, "TIME", 0,
	  "Save half of TIME before such a wait and half after (default 10s)", 0 },
	{ "thread", OPT_THREAD, "NAME", 0,
	  "Trigger only on threads with this name or id", 0 },
	{ "trigger-state", OPT_STATE, "STATE", 0,
	  "Trigger only in runnable, sleeping, uninterruptible or stopped", 0 },
	{ "trigger-function", OPT_FUNCTION, "NAME", 0,
	  "Trigger only with this function on the stack", 0 },
	{ "trigger-exclude", OPT_EXCLUDE, "NAME", 0,
	  "Never trigger with this function on the stack", 0 },
	{ "max-size", OPT_MAX_SIZE, "SIZE", 0,
	  "Rotate the output, and delete the oldest files to keep all within SIZE",
	  0 },
	{ "max-growth", OPT_MAX_GROWTH, "SIZE", 0,
	  "With --max-size, renew the session once new names and stacks take SIZE of memory (default 32M)",
	  0 },
	{},
};

static bool parse_span(const char *what, const char *text, u64 *ns, GError **err)
{
	if (!parse_time(what, text, ns, err))
		return false;
	if (!*ns || *ns > MAX_TIME_NS)
		return fail_usage(err,
				  "%s takes a time above 0 and up to 1h, not '%s'",
				  what, text);
	return true;
}

static bool add_states(u32 *states, const char *list, GError **err)
{
	/* An empty list would split into no word at all, and so be accepted. */
	g_auto(GStrv) words = g_strsplit(*list ? list : ",", ",", -1);

	for (char **word = words; *word; word++) {
		u32 state = STATE_RUNNABLE;

		while (state <= STATE_STOPPED &&
		       strcmp(state_names[state], *word) != 0)
			state++;
		if (state > STATE_STOPPED)
			return fail_usage(err,
					  "--trigger-state takes runnable, sleeping, uninterruptible or stopped, not '%s'",
					  *word);
		*states |= 1U << state;
	}
	return true;
}

static bool add_pattern(const char *what, struct patterns *patterns,
			const char *pattern, GError **err)
{
	if (patterns->count == FLIGHT_MAX_PATTERNS)
		return fail_usage(err, "%s can be given %d times at most", what,
				  FLIGHT_MAX_PATTERNS);
	patterns->items[patterns->count++] = pattern;
	return true;
}

static bool finish(struct flight_options *opts, GError **err)
{
	if (!opts->trigger_ns &&
	    (opts->keep_ns || opts->max_size || opts->max_growth ||
	     opts->states || opts->threads.count || opts->functions.count ||
	     opts->excluded.count))
		return fail_usage(
			err,
			"--keep, --thread, --max-* and --trigger-* are the flight recorder's: add --trigger-wait TIME");
	if (opts->max_growth && !opts->max_size)
		return fail_usage(
			err,
			"--max-growth needs --max-size, since a new session begins a new file");
	if (!opts->max_growth)
		opts->max_growth = DEFAULT_MAX_GROWTH;
	if (!opts->keep_ns)
		opts->keep_ns = DEFAULT_KEEP_NS;
	return true;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct flight_options *opts = state->input;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case OPT_TRIGGER_WAIT:
		parse_span("--trigger-wait", arg, &opts->trigger_ns, &err);
		break;
	case OPT_KEEP:
		parse_span("--keep", arg, &opts->keep_ns, &err);
		break;
	case OPT_THREAD:
		add_pattern("--thread", &opts->threads, arg, &err);
		break;
	case OPT_STATE:
		add_states(&opts->states, arg, &err);
		break;
	case OPT_FUNCTION:
		add_pattern("--trigger-function", &opts->functions, arg, &err);
		break;
	case OPT_EXCLUDE:
		add_pattern("--trigger-exclude", &opts->excluded, arg, &err);
		break;
	case OPT_MAX_SIZE:
		parse_size("--max-size", arg, LEAST_SIZE, GREATEST_SIZE,
			   &opts->max_size, &err);
		break;
	case OPT_MAX_GROWTH:
		parse_size("--max-growth", arg, LEAST_SIZE, GREATEST_SIZE,
			   &opts->max_growth, &err);
		break;
	case ARGP_KEY_END:
		finish(opts, &err);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

const struct argp flight_argp = {
	.options = option_table,
	.parser = parse_option,
};
