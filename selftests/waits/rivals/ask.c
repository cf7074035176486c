// SPDX-License-Identifier: GPL-2.0
/*
 * ask TID FINDER,... [PATH]: asks the culprit finders about what that thread is
 * doing now, without a session. PATH is the one that its system call was given.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "waits/finders/proc.h"
#include "waits/rivals/answers.h"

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

int main(int argc, char **argv)
{
	struct question question = { .syscall = syscall_of(&(struct event){}) };
	g_autofree char *status = NULL, *answer = NULL;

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
	answer = answer_question(&question);
	puts(answer);
	return 0;
}
