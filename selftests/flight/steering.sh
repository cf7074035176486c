#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A session that has been renewed keeps its ID and its duration.

# shellcheck source=selftests/flight/common.sh
. "$(dirname "$0")/common.sh"

test_renewed_between_stalls()
{
	fly 8 5000
	read -r -u "$hiccups"
	# It still goes by its first ID, for every command.
	expect_equal "$id" "$(sampctl status | awk 'NR > 1 { print $1 }')"
	sampctl pause "$id"
	session_is paused
	sampctl resume
	sampctl stop "$id"
	no_session
	expect_hiccups 8
}

test_the_duration_is_that_of_all_sessions_together()
{
	fly 0 0 -d 12
	sleep 12
	eventually no_session
	[[ $(sampctl status) != *failed* ]]
	(($(sampctl start -p "$target" -d 0.1 --detach -o probe) > id + 1))
	# Nothing triggered, so no later session has made a file.
	expect_equal data "$(echo data*)"
	eventually no_session
}

run_tests
