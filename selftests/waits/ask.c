// SPDX-License-Identifier: GPL-2.0
/*
 * ask TID FINDER,... [PATH]: asks the culprit finders about what that thread is
 * doing now, without a session. PATH is the one that its system call was given.
 * Prints a line for each fact: KIND|NAME/ID|NAME|DETAIL|SCOPE|VALUE.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/clock.h"
#include "waits/finders/proc.h"
#include "waits/finders/table.h"

static const GDebugKey finder_names[] = {
	{ "device", FIND_DEVICE },
	{ "swap", FIND_SWAP },
	{ "users", FIND_DISK_USERS },
	{ "dirtiers", FIND_DIRTIERS },
	{ "journal", FIND_JOURNAL_USERS },
	{ "io-limit", FIND_IO_LIMIT },
	{ "memory-limit", FIND_MEMORY_LIMIT },
	{ "cpu-limit", FIND_CPU_LIMIT },
	{ "cpu-users", FIND_CPU_USERS },
};

static const char *const kind_names[NR_FACT_KINDS] = {
	[FACT_NOTHING] = "nothing",	  [FACT_HOLDER] = "holder",
	[FACT_COMPETITOR] = "competitor", [FACT_DEVICE] = "device",
	[FACT_LIMIT] = "limit",		  [FACT_OBJECT] = "object",
};

/* A thread that waits most of the time may still be running just now. */
static void read_call(struct question *question)
{
	struct event event = {};

	for (int tries = 0; tries < 1000; tries++) {
		g_autofree char *text = proc_read("%u/syscall", question->tid);
		char *at = text;

		if (text && *text == 'r') {
			g_usleep(1000);
			continue;
		}
		event.in_syscall = text && *text != '-';
		if (event.in_syscall)
			event.syscall = strtoul(at, &at, 10);
		for (int i = 0; event.in_syscall && i < EVENT_ARGS; i++)
			question->args[i] = strtoull(at, &at, 16);
		break;
	}
	question->syscall = syscall_of(&event);
}

static void print_fact(const struct finder_fact *fact)
{
	printf("%s|%s", kind_names[fact->kind], fact->comm ?: "");
	if (fact->tgid)
		printf("/%u", fact->tgid);
	printf("|%s|%s|%s|%" PRIu64 "\n", fact->name ?: "", fact->detail ?: "",
	       fact->scope ?: "", fact->value);
}

static void run_inquiry(struct inquiry *inquiry)
{
	for (;;) {
		struct round *round __destroy(round) = round_create();
		u64 due_ns = inquiry_advance(inquiry, round, now_ns()),
		    now = now_ns();

		if (!due_ns)
			return;
		if (due_ns > now)
			g_usleep((due_ns - now) / NSEC_PER_USEC + 1);
	}
}

int main(int argc, char **argv)
{
	struct inquiry *inquiry __destroy(inquiry) = NULL;
	struct question question = { .syscall = syscall_of(&(struct event){}) };
	g_autofree char *status = NULL;

	if (argc < 3)
		return 2;
	question.tid = strtoul(argv[1], NULL, 10);
	status = proc_read("%u/status", question.tid);
	question.tgid = proc_number(status, "Tgid", 10);
	question.finders = g_parse_debug_string(argv[2], finder_names,
						G_N_ELEMENTS(finder_names));
	if (!question.tgid || !question.finders)
		return 2;
	if (question.finders & FIND_DEVICE)
		read_call(&question);
	if (argc > 3) {
		g_strlcpy((char *)question.arg_bytes, argv[3],
			  sizeof(question.arg_bytes));
		question.nr_arg_bytes = sizeof(question.arg_bytes);
	}
	inquiry = inquiry_create(&question);
	run_inquiry(inquiry);
	for (u32 i = 0; i < inquiry->facts->len; i++)
		print_fact(inquiry->facts->pdata[i]);
	return 0;
}
