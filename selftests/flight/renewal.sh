#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A flight recorder that rotates its files and renews its session misses no stall.

# shellcheck source=selftests/flight/common.sh
. "$(dirname "$0")/common.sh"

test_renewed_inside_a_window_that_never_ends()
{
	fly 40 300
	read -r -u "$hiccups"
	sampctl stop
	expect_hiccups 40
}

test_a_restart_keeps_the_earlier_recordings()
{
	local run

	sleepers 1
	for run in 1 2 3; do
		sampctl start -p "$target" -F "${run}0" -d 0.5 --trigger-wait 200ms \
			--max-size 1M -o data >summary
	done
	expect_equal '10 20 30' "$(summary_field hz data.000001) \
$(summary_field hz data.000002) $(summary_field hz data)"
}

test_options_that_do_not_go_together()
{
	expect_error 2 'add --trigger-wait' sampctl start -p $$ --max-size 1M
	expect_error 2 'needs --max-size' sampctl start -p $$ --trigger-wait 1 --max-growth 1M
	expect_error 2 'from 16K' sampctl start -p $$ --trigger-wait 1 --max-size 100
	expect_error 2 'a file to rotate' sampctl start -p $$ --trigger-wait 1 --max-size 1M -o -
}

run_tests
