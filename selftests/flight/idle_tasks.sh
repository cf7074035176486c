#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The flight recorder on a whole machine that has 10,000 idle tasks.

# shellcheck source=selftests/flight/common.sh
. "$(dirname "$0")/common.sh"

test_idle_tasks_trigger_nothing_and_take_room_once()
{
	local town first second

	mount_disk
	exec {town}< <(exec "$BUILD_DIR/machine/workloads/town" 2000 5)
	defer kill -KILL $!
	read -r -u "$town"
	cd disk
	# Its own writes go to a real file system.
	fly_over_all --trigger-state uninterruptible
	sleep 10
	sampctl stop
	expect_equal 0 "$(sampctl report data --format json | gojq '.triggers | length')"
	cd ..

	fly_over_all --trigger-state uninterruptible
	sleep 5
	stall
	first=$(stat -c %s data)
	stall
	second=$(($(stat -c %s data) - first))
	sampctl stop
	echo "windows of $first and $second bytes"
	((second < first / 4))
	sampctl report data --format json >summary
	expect_equal 'touch touch' "$(gojq -r '[.triggers[].name] | join(" ")' summary)"
	(($(gojq .threads summary) > 10000))
	! on_debug_kernel || skip 'on the debug kernel sampling so many fills the CPU'
	expect_match 'frozen file system' "$(gojq .headline summary)"
}

run_tests
