// SPDX-License-Identifier: GPL-2.0
/*
 * ask TID FINDER,... [PATH]: asks the culprit finders about what that thread is
 * doing now, without a session. PATH is the one that its system call was given.
 * The finder "all" stands for every one but those that are listed with it.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "waits/finders/proc.h"
#include "waits/rivals/answers.h"

static const GDebugKey finder_names[] = {
	{ "device", FIND_DEVICE },
	{ "users", FIND_DISK_USERS },
	{ "dirtiers", FIND_DIRTIERS },
	{ "journal", FIND_JOURNAL_USERS },
	{ "io-limit", FIND_IO_LIMIT },
	{ "memory-limit", FIND_MEMORY_LIMIT },
	{ "cpu-limit", FIND_CPU_LIMIT },
	{ "cpu-users", FIND_CPU_USERS },
	{ "file-lock", FIND_FILE_LOCK },
	{ "peer", FIND_PEER },
	{ "polled", FIND_POLLED },
	{ "child", FIND_CHILD },
	{ "fuse", FIND_FUSE_SERVER },
	{ "tracer", FIND_TRACER },
	{ "own-children", FIND_OWN_CHILDREN },
	{ "fanotify", FIND_FANOTIFY },
};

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
	if (question.finders & ~(FIND_CPU_LIMIT | FIND_CPU_USERS))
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
