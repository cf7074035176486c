/* SPDX-License-Identifier: GPL-2.0 */
/* Running commands and workloads from a test. */
#ifndef SELFTESTS_LIB_PROCESS_H
#define SELFTESTS_LIB_PROCESS_H

#include <glib.h>
#include <jansson.h>
#include <sys/types.h>

/* In a function that takes @fmt and "...": the text, newly allocated. */
#define format_arguments(fmt)                       \
	({                                          \
		va_list args;                       \
		char *text;                         \
		va_start(args, fmt);                \
		text = g_strdup_vprintf(fmt, args); \
		va_end(args);                       \
		text;                               \
	})

/*
 * Commands are shell lines, formatted as by printf(). One that cannot be
 * started at all aborts the test. SOURCE_DIR and BUILD_DIR, which the Makefile
 * defines, hold the suites' sources and what was built from them.
 */
struct outcome {
	int status; /* As the shell's $?. */
	char *out;
	char *err;
};

typedef struct outcome outcome_t;

struct outcome *run(const char *fmt, ...) G_GNUC_PRINTF(1, 2);
void outcome_free(struct outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outcome_t, outcome_free)

/* What a command prints, or NULL, with the reason logged, if it fails. */
json_t *run_json(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* Starts a command, which is killed when the caller ends. */
pid_t spawn(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* The same for "SUITE/workloads/NAME ARGUMENT...", once it prints a line. */
pid_t spawn_workload(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* Starts a process that computes from its first instant: it has nothing to load. */
pid_t spawn_spinner(void);

/* Sends @signal, unless it is 0, and returns the status as the shell's $?. */
int finish(pid_t pid, int signal);

#endif
