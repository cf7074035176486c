// SPDX-License-Identifier: GPL-2.0
/* What SKIP() makes of a test's result. */
#include "lib/harness.h"

static void skip_the_rest(struct __test_metadata *_metadata)
{
	SKIP(return, "it needs %d CPUs", 8);
	abort();
}

TEST(a_skip_has_its_reason)
{
	struct __test_results results = {};
	struct __test_metadata test = { .exit_code = KSFT_PASS,
					.results = &results };

	skip_the_rest(&test);
	EXPECT_EQ(KSFT_SKIP, test.exit_code);
	EXPECT_STREQ("it needs 8 CPUs", results.reason);
}

TEST(a_skip_does_not_hide_a_failure)
{
	struct __test_results results = {};
	struct __test_metadata test = { .exit_code = KSFT_FAIL,
					.results = &results };

	skip_the_rest(&test);
	EXPECT_EQ(KSFT_FAIL, test.exit_code);
	EXPECT_STREQ("", results.reason);
}

TEST_HARNESS_MAIN
