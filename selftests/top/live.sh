#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "sampctl top" on live processes.
# shellcheck source=selftests/top/tmux.sh
. "$(dirname "$0")/tmux.sh"

# watch WORKLOAD: starts it as $target, and top on it.
watch()
{
	local output

	exec {output}< <(exec "$BUILD_DIR/waits/workloads/$1")
	target=$!
	defer kill -KILL "$target"
	read -r -u "$output"
	open_pane 120 40 "sampctl top --tgid $target"
}

sessions_are()
{
	[ "$(sampctl status | grep -cw "$1")" = "$2" ]
}

test_leads_from_waiter_to_holder()
{
	local tasks

	watch convoy
	await 'worker .* mutex db_lock, held by flusher/'
	tasks=$(cd "/proc/$target/task" && printf '%s\n' * | sort -n | paste -sd' ')
	await 'by id' s s s s
	expect_equal "$tasks" "$(listed)"
	await '^worker/[0-9]+ is .*held by flusher' End Enter
	await '^ +u put +convoy\.c:[0-9]+'
	await '^ +k futex_wait'
	await '^flusher/[0-9]+ is ' Left Home Down Enter
	await '^ +u read_journal'

	await '^PAUSED' Space
	eventually sessions_are paused 1
	await '^q quit' Space
	eventually sessions_are sampling 1
	await '^status 0$' C-c
	eventually sessions_are sampling 0
	kill -0 "$target"
}

test_shows_a_deadlock_and_outlives_the_target()
{
	watch deadlock
	await '^Deadlock: (teller|auditor)/[0-9]+ waits for mutex'
	await 'customer .* mutex accounts_lock, held by teller/'
	kill "$target"
	await '^ENDED'
	await '^status 0$' q
}

test_bad_requests_are_named()
{
	expect_error 2 'tgid' sampctl top
	expect_error 2 'window takes 1s to 10m' sampctl top -p $$ --window 1h
	expect_error 2 'needs a terminal' sampctl top -p $$
}

run_tests
