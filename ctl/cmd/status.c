// SPDX-License-Identifier: GPL-2.0
/* sampctl status: describes the sessions that are running. */
#include <stdio.h>

#include "cmd/command.h"
#include "netlink/session.h"
#include "output/screen.h"

static const struct argp status_argp = {
	.doc = "List the sessions of this machine. OWNER is the sampctl that records one.\v"
	       "Example:\n"
	       "  sampctl status",
};

static const char *state_name(u32 state)
{
	if (state == STACKSAMPLER_SESSION_SAMPLING)
		return "sampling";
	return state == STACKSAMPLER_SESSION_PAUSED ? "paused" : "ending";
}

static void print_session(const struct session_status *status)
{
	printf("%-4u %-8s %5u %9s %9" PRIu64 " %7u %7" PRIu64 " %7u ",
	       status->id, state_name(status->state), status->hz,
	       word_duration(status->time_ns - status->start_ns).text,
	       status->ticks, status->threads, status->dropped, status->owner);
	for (u32 i = 0; i < status->nr_tgids; i++)
		printf(" %u", status->tgids[i]);
	putchar('\n');
}

static int run_status(int argc, char **argv)
{
	struct transport *transport __destroy(transport) = NULL;
	g_autoptr(GArray) sessions = NULL;
	g_autoptr(GError) err = NULL;

	argp_parse(&status_argp, argc, argv, 0, NULL, NULL);
	transport = transport_create(&err);
	if (transport)
		sessions = session_list(transport, &err);
	if (!sessions)
		return error_report(err);

	puts(sessions->len ?
		     "ID   STATE       HZ      TIME     TICKS THREADS DROPPED   OWNER  TGID" :
		     "no session is running");
	for (u32 i = 0; i < sessions->len; i++)
		print_session(&g_array_index(sessions, struct session_status, i));
	return EXIT_DONE;
}

const struct command status_command = {
	.name = "status",
	.purpose = "List the running sessions",
	.run = run_status,
};
