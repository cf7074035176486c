// SPDX-License-Identifier: GPL-2.0
/* Parses the filter options. */
#include "profile/filter.h"

#include <string.h>

#include "profile/names.h"
#include "util/parse.h"

enum {
	OPT_MAIN_THREAD = 0x200,
	OPT_STATE,
	OPT_FROM,
	OPT_TO,
	OPT_INCLUDE,
	OPT_EXCLUDE,
	OPT_HIDE_IDLE,
	OPT_USER,
	OPT_KERNEL,
	OPT_MY_CODE,
	OPT_PROCESS,
	OPT_CGROUP,
};

static const struct argp_option options[] = {
	{ .doc = "Filters (a name may be a shell pattern; repeat an option to give several):" },
	{ "thread", 't', "NAME|TID", 0, "Only these threads", 0 },
	{ "tid", 0, NULL, OPTION_ALIAS, NULL, 0 },
	{ "process", OPT_PROCESS, "NAME|PID", 0, "Only these processes", 0 },
	{ "cgroup", OPT_CGROUP, "PATH", 0,
	  "Only the processes in this cgroup and below it", 0 },
	{ "main-thread", OPT_MAIN_THREAD, NULL, 0,
	  "Only the main thread of each process", 0 },
	{ "state", OPT_STATE, "STATE,...", 0,
	  "Only running, runnable, sleeping, uninterruptible, stopped or lost samples; blocked is sleeping, uninterruptible or stopped",
	  0 },
	{ "from", OPT_FROM, "TIME", 0, "Only from this long after the start", 0 },
	{ "to", OPT_TO, "TIME", 0, "Only until this long after the start", 0 },
	{ "include", OPT_INCLUDE, "FUNCTION", 0,
	  "Only samples with this function on a stack", 0 },
	{ "exclude", OPT_EXCLUDE, "FUNCTION", 0,
	  "No samples with this function on a stack", 0 },
	{ "hide-idle", OPT_HIDE_IDLE, NULL, 0,
	  "No threads that only ever waited for work", 0 },
	{ "user", OPT_USER, NULL, 0, "Only user frames", 0 },
	{ "kernel", OPT_KERNEL, NULL, 0, "Only kernel frames", 0 },
	{ "my-code", OPT_MY_CODE, "BINARY", 0,
	  "Charge library and kernel time to the nearest calling line in BINARY",
	  0 },
	{},
};

static void add_pattern(GPtrArray **list, const char *pattern)
{
	if (!*list)
		*list = g_ptr_array_new();
	g_ptr_array_add(*list, (char *)pattern);
}

static u32 state_bits(const char *name)
{
	u32 bits = 0;

	for (int state = 0; state < NR_STATES; state++) {
		if (!strcmp(name, state_names[state]) ||
		    (!strcmp(name, "blocked") && state_is_blocked(state)))
			bits |= 1U << state;
	}
	return bits;
}

static bool parse_states(const char *text, u32 *states, GError **err)
{
	g_auto(GStrv) names = g_strsplit(text, ",", -1);
	bool known = names[0];

	for (char **name = names; *name && known; name++) {
		known = state_bits(*name);
		*states |= state_bits(*name);
	}
	return known ||
	       fail_usage(err,
			  "--state takes running, runnable, sleeping, uninterruptible, stopped, lost or blocked, not '%s'",
			  text);
}

static bool filter_check(const struct filter *filter, GError **err)
{
	if (filter->to_ns && filter->to_ns <= filter->from_ns)
		return fail_usage(err, "--to must be later than --from");
	if (filter->kernel_only && (filter->user_only || filter->my_code))
		return fail_usage(err,
				  "--kernel with --user or --my-code leaves no frame");
	return true;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct filter *filter = state->input;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case 't':
		add_pattern(&filter->threads, arg);
		break;
	case OPT_PROCESS:
		add_pattern(&filter->processes, arg);
		break;
	case OPT_CGROUP:
		add_pattern(&filter->cgroups, arg);
		break;
	case OPT_MAIN_THREAD:
		filter->main_thread = true;
		break;
	case OPT_STATE:
		parse_states(arg, &filter->states, &err);
		break;
	case OPT_FROM:
		parse_time("--from", arg, &filter->from_ns, &err);
		break;
	case OPT_TO:
		if (parse_time("--to", arg, &filter->to_ns, &err) &&
		    !filter->to_ns)
			fail_usage(&err, "--to must be later than the start");
		break;
	case OPT_INCLUDE:
		add_pattern(&filter->include, arg);
		break;
	case OPT_EXCLUDE:
		add_pattern(&filter->exclude, arg);
		break;
	case OPT_HIDE_IDLE:
		filter->hide_idle = true;
		break;
	case OPT_USER:
		filter->user_only = true;
		break;
	case OPT_KERNEL:
		filter->kernel_only = true;
		break;
	case OPT_MY_CODE:
		add_pattern(&filter->my_code, arg);
		break;
	case ARGP_KEY_END:
		filter_check(filter, &err);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

const struct argp filter_argp = { .options = options, .parser = parse_option };

void filter_deinit(struct filter *filter)
{
	g_clear_pointer(&filter->threads, g_ptr_array_unref);
	g_clear_pointer(&filter->processes, g_ptr_array_unref);
	g_clear_pointer(&filter->cgroups, g_ptr_array_unref);
	g_clear_pointer(&filter->include, g_ptr_array_unref);
	g_clear_pointer(&filter->exclude, g_ptr_array_unref);
	g_clear_pointer(&filter->my_code, g_ptr_array_unref);
}

bool filter_is_empty(const struct filter *f)
{
	return !f->threads && !f->processes && !f->cgroups && !f->main_thread &&
	       !f->states && !f->from_ns && !f->to_ns && !f->include &&
	       !f->exclude && !f->hide_idle && !f->user_only &&
	       !f->kernel_only && !f->my_code;
}
