#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The incidents that are cheap to stage. Each has to get the right verdict.

# shellcheck source=selftests/incidents/staging.sh
. "$(dirname "$0")/staging.sh"
# shellcheck source=selftests/incidents/scoring.sh
. "$incidents/scoring.sh"

DURATION=1s

expect_right()
{
	local lines

	mapfile -t lines < <(grade "$PWD" "$1")
	[ "${lines[0]-}" = right ] || fail "$(printf '%s\n' "${lines[@]}")"
}

check_case()
{
	stage_case "$1" "$PWD"
	SNAPSHOT='' expect_right "$1"
	[ -z "${SNAPSHOT-}" ] || expect_right "$1"
}

test_healthy_c_pool()
{
	stage_case healthy_c_pool "$PWD"
	! on_debug_kernel ||
		skip "on the debug kernel the janitor's naps alone can keep it busy"
	expect_right healthy_c_pool
}

for name in fork_mutex lost_signal mutex_chain resumed_timedlock sysv_semaphore vfork \
	healthy_shell; do
	eval "test_$name() { check_case $name; }"
done
# A snapshot gives the same answer.
for name in deadlock_malloc flock full_pipe mutexes_one_line; do
	eval "test_$name() { SNAPSHOT=1 check_case $name; }"
done
load_sock_diag
run_tests
