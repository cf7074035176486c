# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts of this suite share: targets, sessions and checks of a summary.

# shellcheck source=selftests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

# sleepers THREADS: starts a process of that many threads, as $target.
sleepers()
{
	local output

	exec {output}< <(exec "$BUILD_DIR/kmod/sampling/workloads/sleepers" "$1")
	target=$!
	defer kill -KILL $target
	read -r -u "$output"
}

session_is()
{
	[[ $(sampctl status) == *" $1 "* ]]
}

no_session()
{
	! session_is sampling && ! session_is paused
}

# begin OPTION...: samples in the background, as $sampler, into "summary".
begin()
{
	# A background job would otherwise be born ignoring SIGINT.
	env --default-signal sampctl start "$@" >summary &
	# shellcheck disable=SC2034 # For the tests.
	sampler=$!
	eventually session_is sampling
}

# summary_field NAME [FILE]: a number or word of the JSON summary.
summary_field()
{
	[[ $(sampctl report --format json "${@:2}") =~ \"$1\":\ *\"?([^\",]*) ]]
	echo "${BASH_REMATCH[1]}"
}

# thread_names: those of the recording, sorted and on one line.
thread_names()
{
	sampctl export --format folded | cut -d';' -f1 | sort -u | paste -sd' '
}

# expect_within LEAST MOST ACTUAL
expect_within()
{
	(($1 <= $3 && $3 <= $2)) || fail "expected $1 to $2, got $3"
}

# The session ended in good order, and the summary was printed.
expect_clean_end()
{
	expect_match 'THREADS' "$(<summary)"
	expect_equal whole "$(summary_field ending)"
	no_session
}
