// SPDX-License-Identifier: GPL-2.0
/* sampctl top: feeds a running session to the live view. */
#include <signal.h>

#include "cmd/command.h"
#include "collect/sampler.h"
#include "top/terminal.h"
#include "top/top.h"
#include "util/job.h"
#include "util/parse.h"

#define DEFAULT_WINDOW_NS (5 * NSEC_PER_SEC)
#define MAX_WINDOW_NS (600 * NSEC_PER_SEC)
#define KEY_WAIT_MS 100

struct top_options {
	struct sampler_options sampler;
	u64 window_ns;
};

static volatile sig_atomic_t interrupted;

static bool parse_window(const char *text, u64 *ns, GError **err)
{
	if (!parse_time("--window", text, ns, err))
		return false;
	if (*ns < NSEC_PER_SEC || *ns > MAX_WINDOW_NS)
		return fail_usage(err, "--window takes 1s to 10m, not '%s'",
				  text);
	return true;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct top_options *opts = state->input;
	g_autoptr(GError) err = NULL;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &opts->sampler;
		break;
	case 'w':
		parse_window(arg, &opts->window_ns, &err);
		break;
	case ARGP_KEY_ARG:
	case ARGP_KEY_END:
		if (key == ARGP_KEY_ARG || !sampler_has_target(&opts->sampler))
			fail_usage(&err, "name what to watch with " TARGET_USAGE);
		break;
	default:
		return ARGP_ERR_UNKNOWN;
	}
	return option_result(err);
}

static const struct argp_option option_table[] = {
	{ "window", 'w', "TIME", 0, "Give shares of the last TIME (default 5s)",
	  0 },
	{},
};

static const struct argp_child children[] = {
	{ &sampler_argp, 0, NULL, 0 },
	{},
};

static const struct argp top_argp = {
	.options = option_table,
	.parser = parse_option,
	.doc = "Watch the threads of a process or of the machine, their waits and their stacks, live. "
	       "The key ? lists the other keys. Nothing is saved.\v"
	       "Examples:\n"
	       "  sampctl top --tgid 4121\n"
	       "  sampctl top -a\n"
	       "  sampctl top -p 4121 --children --window 30s",
	.children = children,
};

static void interrupt(int signal G_GNUC_UNUSED)
{
	interrupted = true;
	jobs_interrupt();
}

/* Pause the session with the display, or its samples would pile up unseen. */
static bool set_paused(const struct sampler *sampler, bool paused, GError **err)
{
	struct transport *transport __destroy(transport) = transport_create(err);

	return transport && session_control(transport,
					    paused ? STACKSAMPLER_CMD_PAUSE :
						     STACKSAMPLER_CMD_RESUME,
					    sampler_status(sampler)->id, err);
}

static bool watch(struct sampler *sampler, struct top *top, GError **err)
{
	bool paused = false;

	while (!sampler_ended(sampler) && !interrupted &&
	       top_update(top, false, 0)) {
		/* It is refused only if the session has just ended. */
		if (paused != top_paused(top) &&
		    set_paused(sampler, !paused, NULL))
			paused = !paused;
		if (!sampler_step(sampler, err))
			return false;
	}
	return true;
}

static bool show(const struct top_options *opts, GError **err)
{
	struct profile *profile __destroy(profile) = profile_create();
	struct top *top __destroy(top) = top_create(profile, opts->window_ns);
	struct sampler *sampler __destroy(sampler) =
		sampler_create(&opts->sampler, &profile->sink, err);
	bool done, ended;

	signal(SIGINT, interrupt);
	signal(SIGTERM, interrupt);
	if (!sampler || !terminal_open(err))
		return false;
	done = watch(sampler, top, err);
	ended = sampler_ended(sampler);
	g_clear_pointer(&sampler, sampler_destroy);
	/* Close the session, but keep showing its last picture. */
	while (ended && !interrupted && top_update(top, true, KEY_WAIT_MS))
		;
	terminal_close();
	return done;
}

static int run_top(int argc, char **argv)
{
	struct top_options opts = { .window_ns = DEFAULT_WINDOW_NS };
	g_autoptr(GError) err = NULL;

	argp_parse(&top_argp, argc, argv, 0, NULL, &opts);
	return show(&opts, &err) ? EXIT_DONE : error_report(err);
}

const struct command top_command = {
	.name = "top",
	.purpose = "Watch threads, waits and stacks live",
	.run = run_top,
};
