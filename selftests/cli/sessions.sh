#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a session samples, and each way of steering and ending it.

# shellcheck source=selftests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_duration_and_frequency()
{
	sleepers 2
	sampctl start --tgid "$target" --frequency 250 --duration 400ms >summary
	expect_clean_end
	expect_equal 200 "$(summary_field samples)"
}

test_ends_when_the_target_exits()
{
	sleepers 2
	begin -p "$target"
	kill "$target"
	wait "$sampler"
	expect_clean_end
}

test_ends_on_a_signal()
{
	local signal

	sleepers 2
	for signal in INT TERM HUP; do
		begin -p "$target"
		kill -"$signal" "$sampler"
		wait "$sampler"
		expect_clean_end
		kill -0 "$target"
	done
}

test_status_and_stop()
{
	sleepers 2
	begin -p "$target" -F 77
	expect_match " $target( |$)" "$(sampctl status)"
	expect_match " 77 " "$(sampctl status)"
	sampctl stop
	wait "$sampler"
	expect_clean_end
}

centiseconds()
{
	local uptime

	read -r uptime _ </proc/uptime
	echo $((10#${uptime/./}))
}

test_pause_leaves_time_out()
{
	local start paused resumed

	sleepers 1
	start=$(centiseconds)
	begin -p "$target"
	sleep 0.5
	sampctl pause
	paused=$(centiseconds)
	session_is paused
	sleep 5
	resumed=$(centiseconds)
	sampctl resume
	sleep 0.5
	sampctl stop
	wait "$sampler"
	expect_within 100 $(($(centiseconds) - resumed + paused - start)) \
		"$(summary_field samples)"
	expect_equal 0 "$(summary_field lost)"
}

test_detach_and_stop_by_id()
{
	local first second

	sleepers 2
	# Each returns at once, and lets go of the pipe that $() waits on.
	first=$(sampctl start -p "$target" --detach -o first 2>&1)
	second=$(sampctl start -p "$target" --detach -o second 2>&1)
	expect_error 2 '2 sessions' sampctl stop
	sampctl stop "$first"
	expect_equal whole "$(summary_field ending first)"
	expect_equal "$second" "$(sampctl status | awk '/ sampling / { print $1 }')"
	sampctl stop
	expect_equal whole "$(summary_field ending second)"
}

test_stop_does_not_hang_on_a_stopped_owner()
{
	sleepers 1
	begin -p "$target"
	kill -STOP "$sampler"
	expect_error 0 'not complete yet' sampctl stop
	kill -CONT "$sampler"
	wait "$sampler"
	expect_clean_end
}

test_outlives_a_hangup_under_nohup()
{
	sleepers 1
	nohup sampctl start -p "$target" >summary 2>&1 &
	eventually session_is sampling
	kill -HUP $!
	sleep 1
	session_is sampling
	sampctl stop
}

test_kill_9_leaves_a_recording_and_a_module_that_unloads()
{
	sleepers 2
	begin -p "$target"
	sleep 3
	kill -KILL "$sampler"
	wait "$sampler" 2>/dev/null || true
	expect_equal cut "$(summary_field ending)"
	# At most the last second or so is gone.
	(($(summary_field samples) >= 2 * 150))
	expect_match wait_forever "$(sampctl export --format folded)"
	eventually rmmod stacksampler
	insmod "$STACKSAMPLER_KO"
	kill -0 "$target"
}

test_command_gives_its_status()
{
	sampctl start -- sleep 0.1 >summary
	expect_clean_end
	expect_error 7 '' sampctl start -- sh -c 'exit 7'
	# shellcheck disable=SC2016 # For that shell to expand.
	expect_error $((128 + 15)) '' sampctl start -- sh -c 'kill -TERM $$'
}

test_command_keeps_its_input_and_output()
{
	expect_match '^HELLO' "$(echo hello | sampctl start -- tr '[:lower:]' '[:upper:]')"
}

test_command_is_sampled_with_its_children()
{
	sampctl start -- sh -c 'sleep 0.3; true' >summary
	expect_match '(^| )sh sleep( |$)' "$(thread_names)"
	sampctl start --no-children -- sh -c 'sleep 0.3; true' >summary
	[[ $(thread_names) != *sleep* ]]
}

test_children_of_a_running_process()
{
	timeout 1000 sleep 1000 &
	defer pkill -P $!
	eventually pgrep -x -P $! sleep >/dev/null
	sampctl start -p $! -d 0.1 >summary
	expect_equal 1 "$(summary_field threads)"
	sampctl start -p $! -d 0.1 --children >summary
	expect_equal 'sleep timeout' "$(thread_names)"
}

test_several_targets()
{
	local first

	sleepers 2
	first=$target
	sleepers 3
	sampctl start --tgid "$first" --tgid "$target" -d 0.5 >summary
	expect_equal 5 "$(summary_field threads)"
	expect_equal 250 "$(summary_field samples)"
}

test_snapshot_groups_equal_stacks()
{
	local dump

	sleepers 4
	dump=$(sampctl snapshot --tgid "$target")
	expect_equal 2 "$(grep -c ' u wait_forever' <<<"$dump")"
	expect_match "3 threads sleeping.*sleeper $(seq -s' ' $((target + 1)) $((target + 3)))" \
		"$dump"
	expect_match 'k futex_wait.*sleepers\.c:[0-9]+' "$dump"
	expect_equal 6 "$(sampctl snapshot -p "$target" -n 3 | grep -c ' u wait_forever')"
	expect_equal '' "$(ls)"
}

run_tests
