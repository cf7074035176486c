#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What selftests/run makes of a program's output, status and leftovers.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

# run_script TEXT: prints the runner's lines for it, without the name and time.
run_script()
{
	printf '#!/bin/sh\n%s\n' "$1" >script.sh
	chmod +x script.sh
	timeout 120 "$SOURCE_DIR/run" \
		"$(realpath --relative-to="$SOURCE_DIR" script.sh)" >tap || true
	sed '1,3d; s/ selftests: .*//' tap
}

test_failure_keeps_its_output()
{
	expect_equal $'# out\n# \n# err\nnot ok 1' \
		"$(run_script 'echo out; echo; echo err >&2; exit 3')"
}

test_last_line_without_a_newline()
{
	expect_equal $'# cut\nok 1' "$(run_script 'printf cut')"
}

test_death_by_a_signal_is_a_failure()
{
	expect_equal 'not ok 1' "$(run_script 'kill -TERM $$')"
}

# expect_killed COMMAND: a test leaves that running, and it writes its id to "$1".
expect_killed()
{
	local pid

	mkfifo pid.fifo
	printf '%s\n' "$1" >leftover
	expect_equal 'ok 1' "$(run_script "sh '$PWD/leftover' '$PWD/pid.fifo' &
		cat '$PWD/pid.fifo' >'$PWD/pid'")"
	pid=$(<pid)
	expect_match '^[0-9]+$' "$pid"
	! kill -KILL "$pid" 2>/dev/null || fail "process $pid outlived its test"
}

# shellcheck disable=SC2016 # For the leftover's shell to expand.
test_background_job_is_killed()
{
	expect_killed 'echo $$ >"$1"; exec sleep 600'
}

# shellcheck disable=SC2016
test_stopped_grandchild_is_killed()
{
	expect_killed 'sleep 600 & kill -STOP $!; echo $! >"$1"; wait'
}

# shellcheck disable=SC2016
test_daemon_is_killed()
{
	expect_killed 'exec setsid -f sh -c "trap \"\" HUP TERM; echo \$\$ >$1; exec sleep 600"'
}

test_process_beside_the_runner_is_spared()
{
	sleep 600 &
	expect_equal 'ok 1' "$(run_script 'sleep 600 &')"
	expect_match '^[RSD]' "$(ps -o stat= -p $!)"
}

run_tests
