#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The incidents that are cheap to stage. Each has to get the right verdict.

# shellcheck source=selftests/incidents/staging.sh
. "$(dirname "$0")/staging.sh"
# shellcheck source=selftests/incidents/scoring.sh
. "$incidents/scoring.sh"

DURATION=1s

check_case()
{
	local lines

	stage_case "$1" "$PWD"
	mapfile -t lines < <(grade "$PWD" "$1")
	[ "${lines[0]-}" = right ] || fail "$(printf '%s\n' "${lines[@]}")"
}

for name in deadlock_malloc flock fork_mutex full_pipe lost_signal mutex_chain \
	mutexes_one_line resumed_timedlock sysv_semaphore vfork healthy_c_pool healthy_shell; do
	eval "test_$name() { check_case $name; }"
done
run_tests
