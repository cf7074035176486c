// SPDX-License-Identifier: GPL-2.0
/* sampctl stop, pause and resume: control a session that is running. */
#include "cmd/command.h"
#include "netlink/session.h"
#include "recorder/state_file.h"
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

/* The sessions of the machine, as they were before the command was given. */
struct control {
	struct transport *transport;
	GArray *sessions;
	GPtrArray *states;
	u8 cmd;
};

static const struct session_status *session_at(const GArray *sessions, u32 index)
{
	return &g_array_index(sessions, struct session_status, index);
}

/* Sets @id to 0 if none is running. */
static bool find_only_session(const struct control *c, u32 *id, GError **err)
{
	g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);

	for (u32 i = 0; i < c->sessions->len; i++) {
		const struct session_status *session = session_at(c->sessions, i);

		if (session->state < STACKSAMPLER_SESSION_STOPPED) {
			*id = session_shown_id(c->states, session);
			g_hash_table_add(ids, GUINT_TO_POINTER(*id));
		}
	}
	return g_hash_table_size(ids) <= 1 ||
	       fail_usage(err,
			  "%u sessions are running: give the ID of one, from 'sampctl status'",
			  g_hash_table_size(ids));
}

/* "stop" is the user's last word on a session, so it also forgets the failure. */
static int report_failure(const struct control *c, const struct state_file *state)
{
	g_autoptr(GError) err = NULL;

	if (c->cmd == STACKSAMPLER_CMD_STOP)
		state_file_remove(state);
	fail(&err, "session %u failed: %s", state->id, state->failure);
	return error_report(err);
}

/* Reports the failure of session @id, or of all if that is 0. */
static bool report_failures(const struct control *c, u32 id)
{
	bool any = false;

	for (u32 i = 0; i < c->states->len; i++) {
		const struct state_file *state = c->states->pdata[i];

		if (state->failure && (!id || state->id == id)) {
			report_failure(c, state);
			any = true;
		}
	}
	return any;
}

/* Who gives no ID may well have meant one of these. */
static void warn_of_failures(const struct control *c)
{
	for (u32 i = 0; i < c->states->len; i++) {
		const struct state_file *state = c->states->pdata[i];

		if (state->failure)
			warning("session %u failed: %s", state->id,
				state->failure);
	}
}

static const struct session_status *find_session(const struct control *c,
						 const GArray *sessions, u32 id)
{
	for (u32 i = 0; sessions && i < sessions->len; i++) {
		if (session_shown_id(c->states, session_at(sessions, i)) == id)
			return session_at(sessions, i);
	}
	return NULL;
}

/* While a flight recorder renews its session, it has two under one ID. */
static bool send_command(const struct control *c, u32 id, GError **err)
{
	g_autoptr(GError) refusal = NULL;
	bool done = false;

	for (u32 i = 0; i < c->sessions->len; i++) {
		const struct session_status *session = session_at(c->sessions, i);

		if (session_shown_id(c->states, session) == id)
			done |= session_control(c->transport, c->cmd, session->id,
						refusal ? NULL : &refusal);
	}
	if (!done)
		g_propagate_error(err, g_steal_pointer(&refusal));
	return done;
}

/* The recording is complete once the recorder has closed its session. */
static void await_recording(const struct control *c, u32 id,
			    struct state_file *state)
{
	g_autoptr(GTimer) timer = g_timer_new();

	for (;;) {
		g_autoptr(GArray) sessions = session_list(c->transport, NULL);

		if (state)
			state_file_refresh(state);
		if (!find_session(c, sessions, id) && !(state && state->running))
			return;
		if (g_timer_elapsed(timer, NULL) > STOP_PATIENCE_S) {
			warning("session %u has stopped, but its recording is not complete yet: 'sampctl status' names its owner",
				id);
			return;
		}
		g_usleep(STOP_POLL_US);
	}
}

static int steer(const struct control *c, const struct session_status *session)
{
	struct state_file *state = state_file_of(c->states, session);
	u32 id = session_shown_id(c->states, session);
	g_autoptr(GError) err = NULL;
	bool sent = send_command(c, id, &err);

	if (sent && c->cmd == STACKSAMPLER_CMD_STOP)
		await_recording(c, id, state);
	else if (state)
		state_file_refresh(state);
	if (state && state->failure)
		return report_failure(c, state);
	return sent ? EXIT_DONE : error_report(err);
}

/* @id is 0 for the only session. */
static int apply(const struct control *c, u32 id)
{
	const struct session_status *session;
	g_autoptr(GError) err = NULL;

	if (!id && !find_only_session(c, &id, &err))
		return error_report(err);
	session = find_session(c, c->sessions, id);
	/* A session that has just failed is still listed for a moment. */
	if ((!session || !state_file_of(c->states, session)) &&
	    report_failures(c, id))
		return EXIT_FAILED;
	if (session)
		return steer(c, session);
	if (id)
		fail(&err,
		     "there is no session %u: 'sampctl status' lists them", id);
	else
		fail(&err, "no session is running: 'sampctl start' starts one");
	return error_report(err);
}

static int control(int argc, char **argv, u8 cmd, const char *doc)
{
	const struct argp argp = { .parser = parse_option,
				   .args_doc = "[ID]",
				   .doc = doc };
	struct transport *transport __destroy(transport) = NULL;
	g_autoptr(GPtrArray) states = NULL;
	g_autoptr(GArray) sessions = NULL;
	g_autoptr(GError) err = NULL;
	struct control c;
	u64 id = 0;
	int status;

	argp_parse(&argp, argc, argv, 0, NULL, &id);
	transport = transport_create(&err);
	if (transport)
		sessions = session_list(transport, &err);
	if (!sessions)
		return error_report(err);
	states = state_files_read();
	c = (struct control){ transport, sessions, states, cmd };
	status = apply(&c, id);
	if (!id && status == EXIT_DONE)
		warn_of_failures(&c);
	return status;
}

static int run_stop(int argc, char **argv)
{
	return control(argc, argv, STACKSAMPLER_CMD_STOP,
		       "End a session, or the only one, and wait until its recording is complete. If the session has failed, say why and forget it.\v"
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
