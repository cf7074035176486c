// SPDX-License-Identifier: GPL-2.0
/* sampctl status: describes the sessions that are running or have failed. */
#include <stdio.h>
#include <string.h>

#include "cmd/command.h"
#include "netlink/session.h"
#include "output/screen.h"
#include "recorder/state_file.h"
#include "util/text.h"

static const struct argp status_argp = {
	.doc = "List the sessions of this machine. OWNER is the sampctl that records one, and FILE its recording. A detached session that has failed is listed with the reason, until 'sampctl stop' has reported it.\v"
	       "Example:\n"
	       "  sampctl status",
};

static const char *state_name(u32 state)
{
	if (state == STACKSAMPLER_SESSION_SAMPLING)
		return "sampling";
	return state == STACKSAMPLER_SESSION_PAUSED ? "paused" : "ending";
}

static char *describe_target(const struct session_status *status)
{
	g_autoptr(GString) text = g_string_new(status->all ? "all" : NULL);

	if (*status->cgroup)
		g_string_printf(text, "cgroup %s", status->cgroup);
	if (*status->name)
		g_string_printf(text, "name %s", status->name);
	for (u32 i = 0; i < status->nr_tgids; i++)
		g_string_append_printf(text, "%s%u", i ? " " : "",
				       status->tgids[i]);
	return text_printable(text->str);
}

static int target_columns(const GArray *sessions)
{
	int columns = strlen("TARGET");

	for (u32 i = 0; i < sessions->len; i++) {
		g_autofree char *target = describe_target(
			&g_array_index(sessions, struct session_status, i));

		columns = MAX(columns, text_columns(target));
	}
	return columns;
}

static void print_session(const struct session_status *status,
			  const struct state_file *state, int columns)
{
	g_autofree char *target = describe_target(status);
	g_autofree char *padded = text_fit(target, columns);
	g_autofree char *file = text_printable(state ? state->recording : "-");

	printf("%-4u %-8s %5u %9s %9" PRIu64 " %7u %7" PRIu64 " %7u  %s  %s\n",
	       state ? state->id : status->id, state_name(status->state),
	       status->hz, word_duration(status->time_ns - status->start_ns).text,
	       status->ticks, status->threads, status->dropped, status->owner,
	       padded, file);
}

static bool is_shown_before(const struct session_status *a,
			    const struct session_status *b)
{
	bool a_ends = a->state >= STACKSAMPLER_SESSION_STOPPED;
	bool b_ends = b->state >= STACKSAMPLER_SESSION_STOPPED;

	return a_ends == b_ends ? a->id < b->id : b_ends;
}

/* A flight recorder has two sessions while it renews one. Only one is shown. */
static bool is_hidden(const GArray *sessions, const GPtrArray *states,
		      const struct session_status *status)
{
	for (u32 i = 0; i < sessions->len; i++) {
		const struct session_status *other =
			&g_array_index(sessions, struct session_status, i);

		if (is_shown_before(other, status) &&
		    session_shown_id(states, other) ==
			    session_shown_id(states, status))
			return true;
	}
	return false;
}

static void print_sessions(const GArray *sessions, const GPtrArray *states)
{
	int columns = target_columns(sessions);

	if (!sessions->len) {
		puts("no session is running");
		return;
	}
	printf("ID   STATE       HZ      TIME     TICKS THREADS DROPPED   OWNER  %-*s  FILE\n",
	       columns, "TARGET");
	for (u32 i = 0; i < sessions->len; i++) {
		const struct session_status *status =
			&g_array_index(sessions, struct session_status, i);

		if (!is_hidden(sessions, states, status))
			print_session(status, state_file_of(states, status),
				      columns);
	}
}

static void print_failures(const GPtrArray *states)
{
	for (u32 i = 0; i < states->len; i++) {
		const struct state_file *state = states->pdata[i];
		g_autofree char *reason = NULL;

		if (!state->failure)
			continue;
		reason = text_printable(state->failure);
		printf("session %u failed: %s\n", state->id, reason);
	}
}

static int run_status(int argc, char **argv)
{
	struct transport *transport __destroy(transport) = NULL;
	g_autoptr(GPtrArray) states = NULL;
	g_autoptr(GArray) sessions = NULL;
	g_autoptr(GError) err = NULL;

	argp_parse(&status_argp, argc, argv, 0, NULL, NULL);
	transport = transport_create(&err);
	if (transport)
		sessions = session_list(transport, &err);
	if (!sessions)
		return error_report(err);

	states = state_files_read();
	print_sessions(sessions, states);
	print_failures(states);
	return EXIT_DONE;
}

const struct command status_command = {
	.name = "status",
	.purpose = "List the running sessions",
	.run = run_status,
};
