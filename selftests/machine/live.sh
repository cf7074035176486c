#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# sampctl on the whole machine, on a cgroup and on a name, against what /proc says.

# shellcheck source=selftests/incidents/staging.sh
. "$(dirname "$0")/../incidents/staging.sh"

# is_true FILE CONDITION
is_true()
{
	gojq -e "$2" "$1" >/dev/null || fail "not true: $2, of: $(head -c 3000 "$1")"
}

all_tids()
{
	printf '%s\n' /proc/[0-9]*/task/* | sed 's|.*/||' | sort
}

test_a_snapshot_has_every_task_but_its_own()
{
	enter_cgroups
	start_ready "$BUILD_DIR/machine/workloads/town" 3 4
	await_quiet
	all_tids >before
	sampctl snapshot -a --format json >answer
	all_tids >after

	gojq '.snapshots[0].stacks[].threads[].tid' answer | sort >seen
	expect_equal '' "$(comm -12 before after | comm -23 - seen)"
	is_true answer '[.snapshots[0].stacks[].threads[]] |
		all(.process | test("^sampctl|^stacksampler") | not) and
		(map(select(.name == "worker")) | length == 9 and
			all(.cgroup == "/incident/plain" and (.process | test("^daemon-")))) and
		any(.tid == 2 and .kernel)'
	is_true answer '.snapshots[0].stacks | map(select(.threads[0].name == "worker")) |
		all(.idle and (.user_stack | any(.function == "await_job")))'
}

test_a_kworker_goes_by_its_work()
{
	enter_cgroups
	start_staff auditor=work:0
	start_staff clerk=flush:0
	sampctl start -a -d 1 >summary

	expect_match 'clerk/[0-9]+ waits for kworker:[a-z_]+:count_stock/[0-9]+' "$(<summary)"
	sampctl report --thread 'kworker:*:count_stock' --format json >answer
	is_true answer '.groups | length == 1 and all(.kernel)'
	is_true answer '.lines | length > 0 and all(.function | test("schedule") | not)'
}

test_a_cgroup_and_its_filters()
{
	local first second

	enter_cgroups
	start_as first sleep 1000
	first=$pid cgroup=$cgroups/other
	mkdir "$cgroup"
	start_as second sleep 1000
	second=$pid
	await_in nanosleep 2
	sampctl start --cgroup /sys/fs/cgroup/incident/ -d 0.3 >summary

	expect_match '^cgroup /incident .* 2 threads in 2 processes' "$(<summary)"
	sampctl report --format json >answer
	is_true answer "[.groups[] | [.process, .tgid, .cgroup]] | sort ==
		[[\"first\", $first, \"/incident/plain\"], [\"second\", $second, \"/incident/other\"]]"
	expect_match '^second;[^
]*$' "$(sampctl export --format folded --cgroup incident/other)"
	expect_match '^first;[^
]*$' "$(sampctl export --format folded --process "$first")"
}

test_a_name_that_is_yet_to_come()
{
	local sampler

	ln -s "$(command -v sleep)" latecomer
	env --default-signal=INT sampctl start --name 'late*' >summary &
	sampler=$!
	eventually sh -c 'sampctl status | grep -q sampling'
	./latecomer 0.2
	./latecomer 0.2
	kill -INT "$sampler"
	wait "$sampler"

	sampctl report --view threads --format json >answer
	is_true answer '.rows | length == 2 and all(.name == "latecomer" and .whole > 0)'
}

test_it_says_what_it_cannot_have_seen()
{
	expect_match 'No samples: no process had such a name' "$(sampctl snapshot --name nobody)"
	expect_match 'runs in a PID namespace' "$(unshare -pf --mount-proc sampctl snapshot -a)"
}

test_bad_targets()
{
	expect_error 2 '--all, --cgroup PATH or --name PATTERN' sampctl snapshot
	expect_error 2 'only one of' sampctl snapshot -a --name x
	expect_error 2 "use --name 'a_name_of_too_m'" sampctl top --name a_name_of_too_many_bytes
	expect_error 1 '/nowhere: .*no such cgroup' sampctl snapshot --cgroup nowhere
	expect_error 2 'text or json' sampctl snapshot -a --format csv
}

run_tests
