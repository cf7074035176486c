/* SPDX-License-Identifier: GPL-2.0 */
/* What every test program includes: the kselftest harness and our helpers. */
#ifndef SELFTESTS_LIB_HARNESS_H
#define SELFTESTS_LIB_HARNESS_H

#include <unistd.h>

#include "lib/process.h"
#include "lib/scratch.h"
#include "util/types.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* The harness ends each test with _exit(), which skips the check for leaks. */
#define _exit(status) (__lsan_do_leak_check(), _exit(status))
#endif

/*
 * A clock that counts instructions leaps to the next timer whenever the guest
 * waits for the host's files. The runner's own timeout ends a hang there.
 */
#define alarm(seconds) \
	alarm(g_strcmp0(g_getenv("STACKSAMPLER_ICOUNT"), "true") ? (seconds) : 0)

#include <kselftest_harness.h>

#undef alarm
#undef _exit

/* The harness's own SKIP() erases a check that has failed before it. */
#undef SKIP
#define SKIP(leave, ...)                                    \
	do {                                                \
		skip_unless_failed(_metadata, __VA_ARGS__); \
		leave;                                      \
	} while (0)

static inline void G_GNUC_PRINTF(2, 3)
	skip_unless_failed(struct __test_metadata *test, const char *fmt, ...)
{
	g_autofree char *reason = format_arguments(fmt);

	if (!__test_passed(test))
		return;
	g_strlcpy(test->results->reason, reason, sizeof(test->results->reason));
	test->exit_code = KSFT_SKIP;
}

/* Only to end a hang: no test is about speed, and emulation is slow. */
#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 300

#endif
