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
	for signal in INT TERM; do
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

test_pause_leaves_time_out()
{
	sleepers 1
	begin -p "$target"
	sleep 1
	sampctl pause
	session_is paused
	sleep 20
	sampctl resume
	sleep 1
	sampctl stop
	wait "$sampler"
	# Two seconds, and however long the commands took.
	expect_within 200 600 "$(summary_field samples)"
	expect_equal 0 "$(summary_field lost)"
}

recording_is_whole()
{
	[ "$(summary_field ending "$1")" = whole ]
}

test_detach_and_stop_by_id()
{
	local ids

	sleepers 2
	# Each returns at once, and lets go of the pipe that $() waits on.
	: "$(sampctl start -p "$target" --detach -o first 2>&1)"
	: "$(sampctl start -p "$target" --detach -o second 2>&1)"
	mapfile -t ids < <(sampctl status | awk '/ sampling / { print $1 }' | sort -n)
	expect_equal 2 ${#ids[@]}
	expect_error 2 'session' sampctl stop
	sampctl stop "${ids[0]}"
	eventually recording_is_whole first
	session_is sampling
	sampctl stop
	eventually recording_is_whole second
}

test_kill_9_leaves_a_recording_and_a_module_that_unloads()
{
	sleepers 2
	begin -p "$target"
	sleep 5
	kill -KILL "$sampler"
	wait "$sampler" 2>/dev/null || true
	expect_equal cut "$(summary_field ending)"
	# At most the last second or so is gone.
	expect_within 700 2000 "$(summary_field samples)"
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
	expect_equal 2 "$(grep -cw wait_forever <<<"$dump")"
	expect_match 'sleeper x3' "$dump"
	expect_match 'futex_wait' "$dump"
	expect_match 'sleepers\.c:[0-9]+' "$dump"
	expect_match "[^0-9]$((target + 1))[^0-9]" "$dump"
	expect_equal 6 "$(sampctl snapshot -p "$target" -n 3 | grep -cw wait_forever)"
	expect_equal '' "$(ls)"
}

run_tests
