#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Where the recording, the summary and the progress line go.

# shellcheck source=selftests/cli/common.sh
. "$(dirname "$0")/common.sh"

test_recording_is_private()
{
	sleepers 1
	umask 000
	sampctl start -p "$target" -d 0.1 >summary
	expect_equal 600 "$(stat -c %a sampctl.data)"
}

test_earlier_recording_is_kept()
{
	sleepers 1
	echo precious >mine
	sampctl start -p "$target" -d 0.1 --output mine >summary
	expect_equal precious "$(<mine.old)"
	expect_equal 10 "$(summary_field samples mine)"
}

test_failed_start_touches_no_file()
{
	echo newer >sampctl.data
	echo older >sampctl.data.old
	expect_error 1 '' sampctl start -p 4000000
	expect_equal 'newer older' "$(<sampctl.data) $(<sampctl.data.old)"
}

test_report_repeats_the_summary()
{
	sleepers 3
	sampctl start -p "$target" -d 0.2 >summary
	expect_equal "$(<summary)" "$(sampctl report)"
}

test_report_needs_no_privilege()
{
	sleepers 3
	sampctl start -p "$target" -d 0.2 >summary
	chmod 644 sampctl.data
	cp "$(command -v sampctl)" .
	expect_equal "$(<summary)" \
		"$(setpriv --reuid 65534 --regid 65534 --clear-groups ./sampctl report)"
}

test_recording_goes_down_a_pipe()
{
	sleepers 2
	sampctl start -p "$target" -d 0.5 -o - 2>messages | cat >piped
	expect_equal whole "$(summary_field ending piped)"
	expect_equal 100 "$(summary_field samples - <piped)"
	[ ! -e sampctl.data ] && [ ! -e ./- ]
}

test_command_cannot_write_into_a_piped_recording()
{
	sampctl start -o - -- echo hello 2>messages | cat >piped
	expect_equal whole "$(summary_field ending piped)"
	expect_match hello "$(<messages)"
}

test_progress_shows_only_on_a_terminal()
{
	sleepers 2
	sampctl start -p "$target" -d 2 >summary 2>messages
	[[ $(<messages) != *$'\r'* ]]
	script -qec "sampctl start -p $target -d 2 >summary" /dev/null >screen
	expect_match $'samples[^\n]*\r[^\n]*samples' "$(<screen)"
	[[ $(<summary) != *[$'\r\e']* ]]
}

test_stack_size_caps_the_copy()
{
	# bash recurses on the C stack, by some hundred bytes a call.
	bash -c 'f() { if (($1)); then f $(($1 - 1)); else kill -STOP $$; fi; }; f 20' &
	eventually grep -q 'State:.T' /proc/$!/status
	sampctl start -p $! -d 0.1 --stack-size 1024 --buffer-size 1M >summary
	expect_equal 10 "$(summary_field capped)"
	expect_match -\\-stack-size "$(<summary)"
	sampctl start -p $! -d 0.1 >summary
	expect_equal 10 "$(summary_field whole)"
}

# A stat() of a file that is being written there can lose its end.
test_a_recording_on_9p_is_whole()
{
	local file=$SHARED/whole-$STACKSAMPLER_GUEST.data

	defer rm -f "$file"
	sleepers 1
	sampctl start -p "$target" -d 3.5 -o "$file" >/dev/null
	expect_match '"ending": *"whole"' "$(sampctl report "$file" --format json)"
}

# With O_APPEND, each writeback there adds the whole last page to the file again.
test_a_recording_on_9p_survives_writeback()
{
	local file=$SHARED/synced-$STACKSAMPLER_GUEST.data sampler

	defer rm -f "$file"
	sleepers 1
	sampctl start -p "$target" -d 3.5 -o "$file" >/dev/null &
	sampler=$!
	while kill -0 "$sampler" 2>/dev/null; do
		sync --file-system "$SHARED"
		sleep 0.5
	done
	wait "$sampler"
	expect_match '"ending": *"whole"' "$(sampctl report "$file" --format json)"
}

run_tests
