# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# TAP for scripts. Source this, define functions named test_*, and end with
# "run_tests". Each runs in a subshell under "set -e", in an empty directory, and
# its background jobs are killed after it. $ONLY, a pattern, selects tests.

SOURCE_DIR=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # For the tests.
BUILD_DIR=${SOURCE_DIR%/*}/build/selftests
KSFT_SKIP=4

fail()
{
	echo "$*" >&2
	exit 1
}

skip()
{
	echo "$*" >"$tap_dir/skipped"
	exit $KSFT_SKIP
}

# Its checkers make that kernel about ten times slower than the others.
on_debug_kernel()
{
	[ "${STACKSAMPLER_GUEST-}" = debug ]
}

# expect_equal EXPECTED ACTUAL
expect_equal()
{
	[ "$1" = "$2" ] || fail "expected '$1', got '$2'"
}

# expect_match REGEX TEXT
expect_match()
{
	[[ $2 =~ $1 ]] || fail "expected /$1/ in: $2"
}

# expect_error STATUS REGEX COMMAND...: it fails so, with that message.
expect_error()
{
	local message status=0

	message=$("${@:3}" 2>&1 >/dev/null) || status=$?
	expect_match "$2" "$message"
	expect_equal "$1" $status
}

# eventually COMMAND...: waits until it succeeds.
eventually()
{
	local deadline=$((SECONDS + 120)) tries=0

	until "$@"; do
		# Under icount, one wait for the host's files can skip minutes.
		((SECONDS < deadline || ++tries < 20)) || fail "never happened: $*"
		sleep 0.1
	done
}

# defer COMMAND...: runs it when the test ends, the latest first.
defer()
{
	tap_deferred="${*@Q}; $tap_deferred"
}

# all_ended PID...
all_ended()
{
	! kill -0 "$@" 2>/dev/null
}

# maps_are_readable PID...: a newer kernel lists mappings without taking mmap_lock.
maps_are_readable()
{
	local paths=("${@/#//proc/}")

	timeout $((2 + $# / 10)) cat "${paths[@]/%//maps}" >/dev/null
}

# A job that cannot die fails its own test, and leaves the others to run.
tap_reap()
{
	local pid

	if ! (eventually all_ended "$@"); then
		echo "a job outlived SIGKILL, in:"
		for pid; do
			cat "/proc/$pid"/task/*/stack
		done
		exit 1
	fi
	wait
}

tap_end_test()
{
	local pids

	set +e
	trap - ERR
	mapfile -t pids < <(jobs -p)
	# Without the shell's notices of the jobs that were killed.
	{
		kill -KILL "${pids[@]}"
		(eval "$tap_deferred" 2>&1)
		tap_reap "${pids[@]}"
	} 2>/dev/null
}

tap_run_one()
(
	tap_deferred=''
	trap tap_end_test EXIT
	trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
	set -eEu -o pipefail
	mkdir "$tap_dir/work"
	cd "$tap_dir/work"
	"$1"
)

run_tests()
{
	local tests name status number=0 failed=0

	mapfile -t tests < <(compgen -A function test_ | grep -E -- "${ONLY-}")
	echo "TAP version 13"
	echo "1..${#tests[@]}"
	set +e
	for name in "${tests[@]}"; do
		number=$((number + 1))
		tap_dir=$(mktemp -d)
		chmod 755 "$tap_dir"
		tap_run_one "$name" >"$tap_dir/log" 2>&1
		status=$?
		awk '{ print "# " $0 }' "$tap_dir/log"
		if [ $status = 0 ]; then
			echo "ok $number ${name#test_}"
		elif [ $status = $KSFT_SKIP ] && [ -e "$tap_dir/skipped" ]; then
			echo "ok $number ${name#test_} # SKIP $(<"$tap_dir/skipped")"
		else
			echo "not ok $number ${name#test_}"
			failed=1
		fi
		rm -rf "$tap_dir"
	done
	exit $failed
}
