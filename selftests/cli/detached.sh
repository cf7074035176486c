#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A detached session loses no data in silence.

# shellcheck source=selftests/cli/common.sh
. "$(dirname "$0")/common.sh"

# detach OPTION...: samples a new target in the background, as session $id.
detach()
{
	sleepers 1
	id=$(sampctl start -p "$target" --detach "$@")
}

status_has()
{
	[[ $(sampctl status) =~ $1 ]]
}

# expect_failure REGEX: status and stop give that reason, and stop only once.
expect_failure()
{
	eventually status_has "session $id failed: .*$1"
	eventually no_session
	expect_error 1 "session $id failed: .*$1" sampctl pause "$id"
	expect_error 1 "session $id failed: .*$1" sampctl stop
	expect_error 1 'no session' sampctl stop "$id"
}

test_a_live_recording_is_not_replaced()
{
	local inode

	detach
	inode=$(stat -c %i sampctl.data)
	expect_error 1 'another sampctl is recording to sampctl.data' \
		sampctl start -p "$target" --detach
	expect_error 1 'another sampctl' sampctl start -o "$PWD/./sampctl.data" -- touch ran
	expect_equal sampctl.data "$(ls)"

	# Nor is one that has the name that an earlier recording would get.
	mv sampctl.data other.old
	echo earlier >other
	expect_error 1 'recording to other.old' sampctl start -p "$target" -d 0.1 -o other
	sampctl stop
	expect_equal "$inode earlier" "$(stat -c %i other.old) $(<other)"
	expect_equal whole "$(summary_field ending other.old)"
}

test_of_several_that_start_at_once_one_gets_the_file()
{
	local i starters=()

	sleepers 1
	echo earlier >sampctl.data
	for i in 1 2 3; do
		sampctl start -p "$target" --detach >"id$i" 2>/dev/null &
		starters+=($!)
	done
	wait "${starters[@]}" || true
	sampctl stop "$(cat id?)"
	expect_equal 'no session is running' "$(sampctl status)"
	expect_equal earlier "$(<sampctl.data.old)"
	expect_equal whole "$(summary_field ending)"
}

test_status_shows_the_file_wherever_it_moves()
{
	detach -o $'odd\nname'
	expect_match " $target +$PWD/odd.x0aname\$" "$(sampctl status)"
	mv odd* moved
	eventually status_has " $PWD/moved\$"
	sampctl stop
	expect_equal 'no session is running' "$(sampctl status)"
	expect_equal '' "$(ls /run/stacksampler)"
}

test_status_shows_a_target_that_has_no_id()
{
	sleepers 1
	sampctl start --name 'sleeper*' --detach -o name >id
	expect_match " name sleeper[*]  $PWD/name\$" "$(sampctl status)"
	sampctl stop
}

test_a_removed_folder_fails_the_stop_and_the_recording_is_rescued()
{
	mkdir folder
	TMPDIR=$PWD detach -o folder/data
	rm -r folder
	expect_error 1 "folder/data was removed.*saved as $PWD/sampctl-" sampctl stop "$id"
	(($(summary_field samples sampctl-*.data) > 0))
}

test_a_truncated_file_is_a_failure()
{
	detach
	: >sampctl.data
	expect_failure truncated
}

test_a_killed_owner_is_a_failure()
{
	local first

	detach -o first
	first=$id
	detach
	kill -KILL "$(sampctl status | awk -v id="$id" '$1 == id { print $(NF - 2) }')"
	eventually status_has failed
	eventually status_has "FILE.$first [^"$'\n'"]*.session"
	expect_error 0 "warning: session $id failed" sampctl stop
	expect_failure "was killed.*$PWD/sampctl.data"
}

test_a_full_disk_is_in_the_system_log_too()
{
	busybox syslogd -n -O "$PWD/log" &
	eventually test -S /dev/log
	defer rm -f /dev/log
	mkdir disk
	mount -t tmpfs -o size=4k disk disk
	defer umount -l "$PWD/disk"
	detach -o disk/data
	# The file system has one page. Even an idle recording fills that in time.
	while status_has ' sampling '; do
		sleep 10
	done
	expect_failure 'disk/data: No space left'
	eventually grep -q "daemon.err sampctl.*session $id: .*No space left" log
}

run_tests
