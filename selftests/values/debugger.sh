#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each value that sampctl prints is true, for gcc and clang with and without -O2.

# shellcheck source=selftests/values/common.sh
. "$(dirname "$0")/common.sh"

test_parked_threads_beside_gdb()
{
	expect_as_gdb parked.{gcc,clang}-O0:70 parked.gcc-O2:50 parked.clang-O2:32
}

test_running_through_prologues_and_epilogues()
{
	expect_true_while_running {gcc,clang}-O{0,2}
}

run_tests
