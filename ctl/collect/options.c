// SPDX-License-Identifier: GPL-2.0
/* The command-line options of the commands that run a session. */
#include "collect/sampler.h"
#include "util/parse.h"

enum {
	OPTION_STACK_SIZE = 0x400,
	OPTION_BUFFER_SIZE,
	OPTION_CHILDREN,
	OPTION_NO_CHILDREN,
};

static void add_target(struct session_request *request, const char *text,
		       GError **err)
{
	u64 tgid;

	if (!parse_number("--tgid", text, 1, INT32_MAX, &tgid, err))
		return;
	for (u32 i = 0; i < request->nr_tgids; i++) {
		if (request->tgids[i] == tgid)
			return;
	}
	if (request->nr_tgids < STACKSAMPLER_MAX_TARGETS)
		request->tgids[request->nr_tgids++] = tgid;
	else
		fail_usage(err, "--tgid can be given at most %d times",
			   STACKSAMPLER_MAX_TARGETS);
}

static void check_sizes(struct session_request *request, GError **err)
{
	if (!request->buffer_size)
		return;
	if (!request->stack_size)
		request->stack_size = MIN(STACKSAMPLER_DEFAULT_STACK_SIZE,
					  request->buffer_size / 4);
	if (request->buffer_size / 4 < request->stack_size)
		fail_usage(err,
			   "--buffer-size must be at least four times --stack-size");
}

static error_t parse_target_option(int key, char *arg, struct argp_state *state)
{
	struct sampler_options *opts = state->input;
	g_autoptr(GError) err = NULL;
	u64 size = 0;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->symbols;
		break;
	case 'p':
		add_target(&opts->session, arg, &err);
		break;
	case OPTION_STACK_SIZE:
		parse_size("--stack-size", arg, STACKSAMPLER_MIN_STACK_SIZE,
			   STACKSAMPLER_MAX_STACK_SIZE, &size, &err);
		opts->session.stack_size = size;
		break;
	case OPTION_BUFFER_SIZE:
		parse_size("--buffer-size", arg, STACKSAMPLER_MIN_BUFFER_SIZE,
			   STACKSAMPLER_MAX_BUFFER_SIZE, &size, &err);
		opts->session.buffer_size = size;
		break;
	case OPTION_CHILDREN:
	case OPTION_NO_CHILDREN:
		opts->session.children = key == OPTION_CHILDREN;
		opts->children_chosen = true;
		break;
	case ARGP_KEY_END:
		check_sizes(&opts->session, &err);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

const struct argp target_argp = {
	.options =
		(const struct argp_option[]){
			{ "tgid", 'p', "N", 0,
			  "Sample process N; may be repeated", 0 },
			{ "children", OPTION_CHILDREN, NULL, 0,
			  "Sample its descendants too, present and future", 0 },
			{ "no-children", OPTION_NO_CHILDREN, NULL, 0,
			  "Leave the descendants out", 0 },
			{ "stack-size", OPTION_STACK_SIZE, "SIZE", 0,
			  "Copy at most SIZE of a user stack, 1K to 1M (default: 128K)",
			  0 },
			{ "buffer-size", OPTION_BUFFER_SIZE, "SIZE", 0,
			  "Give the module a buffer of SIZE, 64K to 256M (default: from 8M, growing as needed)",
			  0 },
			{},
		},
	.parser = parse_target_option,
	.children =
		(const struct argp_child[]){ { &symbol_argp, 0, NULL, 0 }, {} },
};

static error_t parse_rate_option(int key, char *arg, struct argp_state *state)
{
	struct sampler_options *opts = state->input;
	g_autoptr(GError) err = NULL;
	u64 hz = 0;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = opts;
	if (key != 'F')
		return ARGP_ERR_UNKNOWN;
	parse_number("--frequency", arg, 1, STACKSAMPLER_MAX_HZ, &hz, &err);
	opts->session.hz = hz;
	return option_result(err);
}

const struct argp sampler_argp = {
	.options =
		(const struct argp_option[]){
			{ "frequency", 'F', "HZ", 0,
			  "Ticks a second, 1 to 10000 (default: 100)", 0 },
			{},
		},
	.parser = parse_rate_option,
	.children =
		(const struct argp_child[]){ { &target_argp, 0, NULL, 0 }, {} },
};
