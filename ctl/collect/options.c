// SPDX-License-Identifier: GPL-2.0
/* The command-line options of the commands that run a session. */
#include <string.h>

#include "collect/sampler.h"
#include "util/parse.h"

enum {
	OPTION_STACK_SIZE = 0x400,
	OPTION_BUFFER_SIZE,
	OPTION_CHILDREN,
	OPTION_NO_CHILDREN,
	OPTION_CGROUP,
	OPTION_NAME,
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

static void set_text(const char *option, const char **field, const char *text,
		     GError **err)
{
	if (*field)
		fail_usage(err, "%s can be given only once", option);
	else if (!*text || strlen(text) > STACKSAMPLER_MAX_TARGET_LENGTH)
		fail_usage(err, "%s takes 1 to %d bytes", option,
			   STACKSAMPLER_MAX_TARGET_LENGTH);
	*field = text;
}

static int count_targets(const struct session_request *request)
{
	return !!request->nr_tgids + request->all + !!request->cgroup +
	       !!request->name;
}

bool sampler_has_target(const struct sampler_options *options)
{
	return count_targets(&options->session);
}

static bool check_target(const struct session_request *request, GError **err)
{
	const char *name = request->name;

	if (count_targets(request) > 1)
		return fail_usage(err, "give only one of " TARGET_USAGE);
	/* Such a name could never match, and the session would wait in vain. */
	if (name && strlen(name) >= STACKSAMPLER_NAME_SIZE && !strpbrk(name, "*["))
		return fail_usage(err,
				  "the kernel keeps %d bytes of a name: use --name '%.*s'",
				  STACKSAMPLER_NAME_SIZE - 1,
				  STACKSAMPLER_NAME_SIZE - 1, name);
	return true;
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
	case 'a':
		opts->session.all = true;
		break;
	case OPTION_CGROUP:
		set_text("--cgroup", &opts->session.cgroup, arg, &err);
		break;
	case OPTION_NAME:
		set_text("--name", &opts->session.name, arg, &err);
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
		if (check_target(&opts->session, &err))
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
			{ "all", 'a', NULL, 0,
			  "Sample every task of the machine, kernel threads too",
			  0 },
			{ "cgroup", OPTION_CGROUP, "PATH", 0,
			  "Sample the tasks in this cgroup and below it, as they come and go",
			  0 },
			{ "name", OPTION_NAME, "PATTERN", 0,
			  "Sample the processes whose name matches, present and future",
			  0 },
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
