// SPDX-License-Identifier: GPL-2.0
/* sampctl snapshot: samples a process or the machine briefly, and prints the stacks. */
#include "views/snapshot.h"

#include "cmd/command.h"
#include "collect/sampler.h"
#include "util/parse.h"
#include "views/view.h"

/* A snapshot is a tick. One comes at once; several are spread out. */
#define SINGLE_HZ 1000
#define SERIES_HZ 10
#define MAX_COUNT 1000
/* Each round follows the culprits that the one before found outside the target. */
#define MAX_ROUNDS 6

enum {
	OPTION_FORMAT = 0x100,
	OPTION_SLEEPERS,
	OPTION_VALUES,
};

struct snapshot_options {
	struct sampler_options sampler;
	u64 count;
	bool json;
	bool sleepers;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct snapshot_options *opts = state->input;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->sampler;
		break;
	case 'n':
		parse_number("--count", arg, 1, MAX_COUNT, &opts->count, &err);
		break;
	case OPTION_FORMAT:
		opts->json = g_str_equal(arg, "json");
		if (!opts->json && !g_str_equal(arg, "text"))
			fail_usage(&err,
				   "--format takes text or json, not '%s'", arg);
		break;
	case OPTION_SLEEPERS:
		opts->sleepers = true;
		break;
	case OPTION_VALUES:
		opts->sampler.symbols.values = true;
		break;
	case ARGP_KEY_END:
		if (!sampler_has_target(&opts->sampler))
			fail_usage(&err,
				   "name what to look at with " TARGET_USAGE);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static const struct argp snapshot_argp = {
	.options =
		(const struct argp_option[]){
			{ "count", 'n', "COUNT", 0,
			  "Take COUNT snapshots, about ten a second (default: 1)",
			  0 },
			{ "format", OPTION_FORMAT, "FORMAT", 0,
			  "text (default) or json", 0 },
			{ "sleepers", OPTION_SLEEPERS, NULL, 0,
			  "Among many programs, print the threads that just sleep too",
			  0 },
			{ "values", OPTION_VALUES, NULL, 0,
			  "Print the arguments of the program's functions too, which may be secrets",
			  0 },
			{},
		},
	.parser = parse_option,
	.doc = "Print every thread's kernel and user stack, equal ones grouped, with what each waits for and who holds that. No thread is stopped.\v"
	       "Examples:\n"
	       "  sampctl snapshot -a\n"
	       "  sampctl snapshot --tgid 4121\n"
	       "  sampctl snapshot -p 880 --children -n 3",
	.children =
		(const struct argp_child[]){ { &target_argp, 0, NULL, 0 }, {} },
};

/* Sets @again if it met culprits that the next round would follow. */
static struct profile *take(struct sampler_options *opts, bool *again,
			    GError **err)
{
	struct profile *profile __destroy(profile) = profile_create();
	struct sampler *sampler __destroy(sampler) =
		sampler_create(opts, &profile->sink, err);

	if (!sampler)
		return NULL;
	while (!sampler_ended(sampler)) {
		if (!sampler_step(sampler, err))
			return NULL;
	}
	if (!sampler_status(sampler)->ticks) {
		fail(err, "the process exited before it could be sampled");
		return NULL;
	}
	*again = sampler_add_outsiders(sampler, &opts->session);
	return g_steal_pointer(&profile);
}

static int run_snapshot(int argc, char **argv)
{
	struct snapshot_options opts = { .count = 1 };
	struct session_request *request = &opts.sampler.session;
	struct profile *profile __destroy(profile) = NULL;
	g_autoptr(GError) err = NULL;
	bool again = false;
	int rounds = 0;

	argp_parse(&snapshot_argp, argc, argv, 0, NULL, &opts);
	opts.sampler.symbols.one_tick = opts.count == 1;
	request->hz = opts.count == 1 ? SINGLE_HZ : SERIES_HZ;
	request->duration_ns = opts.count * NSEC_PER_SEC / request->hz;
	do {
		g_clear_pointer(&profile, profile_destroy);
		profile = take(&opts.sampler, &again, &err);
		if (!profile)
			return error_report(err);
	} while (again && opts.count == 1 && ++rounds < MAX_ROUNDS);

	if (opts.json)
		snapshot_print_json(stdout, profile);
	for (u64 tick = 0; !opts.json && tick < profile->end_tick; tick++) {
		if (tick)
			putchar('\n');
		snapshot_print(stdout, profile, tick, opts.sleepers);
	}
	return report_close(&err) ? EXIT_DONE : error_report(err);
}

const struct command snapshot_command = {
	.name = "snapshot",
	.purpose = "Print every thread's stacks now, stopping none",
	.run = run_snapshot,
};
