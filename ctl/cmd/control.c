// SPDX-License-Identifier: GPL-2.0
/* sampctl stop, pause and resume: control a session that is running. */
#include "cmd/command.h"
#include "netlink/session.h"
#include "util/parse.h"

#define STOP_PATIENCE_S 10
#define STOP_POLL_US 20000

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	g_autoptr(GError) err = NULL;

	if (key != ARGP_KEY_ARG || state->arg_num)
		return ARGP_ERR_UNKNOWN;
	parse_number("a session's ID", arg, 1, UINT32_MAX, state->input, &err);
	return option_result(err);
}

static bool find_only_session(struct transport *transport, u64 *id, GError **err)
{
	g_autoptr(GArray) sessions = session_list(transport, err);
	u32 found = 0;

	if (!sessions)
		return false;
	for (u32 i = 0; i < sessions->len; i++) {
		const struct session_status *status =
			&g_array_index(sessions, struct session_status, i);

		if (status->state < STACKSAMPLER_SESSION_STOPPED) {
			*id = status->id;
			found++;
		}
	}
	if (!found)
		return fail(err,
			    "no session is running: 'sampctl start' starts one");
	return found == 1 ||
	       fail_usage(err,
			  "%u sessions are running: give the ID of one, from 'sampctl status'",
			  found);
}

static bool session_exists(struct transport *transport, u32 id)
{
	g_autoptr(GArray) sessions = session_list(transport, NULL);

	for (u32 i = 0; sessions && i < sessions->len; i++) {
		if (g_array_index(sessions, struct session_status, i).id == id)
			return true;
	}
	return false;
}

/* The recording is complete once the recorder has closed its session. */
static void await_recording(struct transport *transport, u32 id)
{
	g_autoptr(GTimer) timer = g_timer_new();

	while (session_exists(transport, id)) {
		if (g_timer_elapsed(timer, NULL) > STOP_PATIENCE_S) {
			warning("session %u has stopped, but its recording is not complete yet: 'sampctl status' names its owner",
				id);
			return;
		}
		g_usleep(STOP_POLL_US);
	}
}

static int control(int argc, char **argv, u8 cmd, const char *doc)
{
	const struct argp argp = { .parser = parse_option,
				   .args_doc = "[ID]",
				   .doc = doc };
	struct transport *transport __destroy(transport) = NULL;
	g_autoptr(GError) err = NULL;
	u64 id = 0;

	argp_parse(&argp, argc, argv, 0, NULL, &id);
	transport = transport_create(&err);
	if (!transport || (!id && !find_only_session(transport, &id, &err)) ||
	    !session_control(transport, cmd, id, &err))
		return error_report(err);
	if (cmd == STACKSAMPLER_CMD_STOP)
		await_recording(transport, id);
	return EXIT_DONE;
}

static int run_stop(int argc, char **argv)
{
	return control(argc, argv, STACKSAMPLER_CMD_STOP,
		       "End a session, or the only one, and wait until its recording is complete.\v"
		       "Examples:\n"
		       "  sampctl stop\n"
		       "  sampctl stop 3");
}

static int run_pause(int argc, char **argv)
{
	return control(argc, argv, STACKSAMPLER_CMD_PAUSE,
		       "Leave the time from now on out of a session, or of the only one.\v"
		       "Example:\n"
		       "  sampctl pause; ./load-fixtures; sampctl resume");
}

static int run_resume(int argc, char **argv)
{
	return control(argc, argv, STACKSAMPLER_CMD_RESUME,
		       "Go on with a session that was paused, or with the only one.\v"
		       "Example:\n"
		       "  sampctl resume 3");
}

const struct command stop_command = {
	.name = "stop",
	.purpose = "End a session",
	.run = run_stop,
};

const struct command pause_command = {
	.name = "pause",
	.purpose = "Leave the time from now on out of a session",
	.run = run_pause,
};

const struct command resume_command = {
	.name = "resume",
	.purpose = "Go on with a paused session",
	.run = run_resume,
};
