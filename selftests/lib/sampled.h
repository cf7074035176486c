/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For guest tests that sample a workload and question the recording, through
 * the command line alone. A command that fails, or a field that is missing,
 * aborts the test. Results last as long as the test's process.
 */
#ifndef SELFTESTS_LIB_SAMPLED_H
#define SELFTESTS_LIB_SAMPLED_H

#include <math.h>
#include <stdbool.h>

#include "lib/process.h"
#include "lib/scratch.h"

#define RECORDING scratch_path("sampctl.data")

/* Where to send a workload's standard error, for findings(). */
#define FINDINGS scratch_path("findings")

#define EXPECT_NEAR(expected, seen, margin)                            \
	do {                                                           \
		double __expected = (expected), __seen = (seen);       \
		bool near = fabs(__expected - __seen) <= (margin);     \
		EXPECT_TRUE(near)                                      \
		TH_LOG("%s is %g, not %g", #seen, __seen, __expected); \
	} while (0)

#define EXPECT_WITHIN(least, most, seen)            \
	EXPECT_NEAR(((least) + (most)) / 2.0, seen, \
		    ((most) - (least)) / 2.0 + 1e-9)

/* An empty @regex fails, since it would match any text. */
#define EXPECT_MATCH(regex, text)                                          \
	do {                                                               \
		const char *__regex = (regex), *__text = (text);           \
		bool matches = *__regex &&                                 \
			       g_regex_match_simple(__regex, __text,       \
						    G_REGEX_MULTILINE, 0); \
		EXPECT_TRUE(matches)                                       \
		TH_LOG("no /%s/ in:\n%s", __regex, __text);                \
	} while (0)

/* Its checkers make that kernel about ten times slower than the others. */
static inline bool on_debug_kernel(void)
{
	return !g_strcmp0(g_getenv("STACKSAMPLER_GUEST"), "debug");
}

/* Runs a shell line that must succeed, and returns what it printed. */
const char *output_of(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* Runs "sampctl start" into RECORDING, and returns the summary. */
const char *sample(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* The same in two halves. The first returns once the session is ticking. */
pid_t sample_begin(const char *fmt, ...) G_GNUC_PRINTF(1, 2);
const char *sample_end(pid_t sampctl, int signal);

/* A first half that returns at once. */
pid_t spawn_sampctl(const char *options);

/* "sampctl report" on RECORDING: the summary, and "VIEW [FILTER...]". */
json_t *summary_json(void);
json_t *view_rows(const char *fmt, ...) G_GNUC_PRINTF(1, 2);
json_t *top_row(const char *fmt, ...) G_GNUC_PRINTF(1, 2);

/* The first of @rows whose field @key is @text. */
json_t *row_with(json_t *rows, const char *key, const char *text);

double number_at(json_t *row, const char *key);
double sum_at(json_t *rows, const char *key);
const char *text_at(json_t *row, const char *key); /* "" for null. */

/* The share of the function @name, among the rows of the view "functions". */
static inline double function_share(json_t *functions, const char *name)
{
	return number_at(row_with(functions, "function", name), "share");
}

/* The functions of the stack in field @key, as "root;...;leaf". */
const char *stack_at(json_t *row, const char *key);

/* The JSON objects, one a line, that a workload has written to FINDINGS. */
json_t *findings(void);

/* The id of the first thread of @tgid that is called @name. */
pid_t tid_named(pid_t tgid, const char *name);

/* Moves @tgid into a new cgroup, and writes @value to its file @control. */
void confine(pid_t tgid, const char *control, const char *value);

/* Mounts a new file system on a new loop device, and returns "MAJOR:MINOR". */
const char *mount_ext4(const char *directory);

#endif
