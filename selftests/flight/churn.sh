#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The flight recorder on a whole machine, while programs come and go for $DURATION seconds.

# shellcheck source=selftests/flight/common.sh
. "$(dirname "$0")/common.sh"

# Each program is a new file with a new name.
churn()
{
	local i

	for ((i = 0; ; i++)); do
		cp /usr/bin/sleep "program-$i"
		"./program-$i" 0.1
		rm "program-$i"
		echo "$i" >count
	done
}

# Prints the most KiB of memory and descriptors that $owner has in so many seconds.
peaks()
{
	local end=$((SECONDS + $1)) memory=0 descriptors=0 key value fds

	while ((SECONDS < end)); do
		while read -r key value _; do
			[[ $key != RssAnon: ]] || ((value < memory)) || memory=$value
		done <"/proc/$owner/status"
		fds=("/proc/$owner/fd"/*)
		((${#fds[@]} < descriptors)) || descriptors=${#fds[@]}
		sleep 0.5
	done
	echo "$memory $descriptors"
}

test_memory_and_descriptors_stay_flat_as_programs_come_and_go()
{
	local owner part memory descriptors early_memory early_descriptors

	mount_disk
	churn &
	fly_over_all --trigger-state uninterruptible --max-size 1M --max-growth 128K
	owner=$(pgrep -x sampctl)
	for part in 1 2 3 4; do
		read -r memory descriptors < <(peaks $((${DURATION:-32} / 4)))
		echo "$(<count) programs: $memory KiB, $descriptors descriptors"
		((part != 2)) || early_memory=$memory early_descriptors=$descriptors
		stall
	done
	sampctl stop
	((memory < early_memory * 5 / 4 && descriptors < early_descriptors * 5 / 4))
	for part in data*; do
		sampctl report "$part" --format json
	done >summaries
	expect_equal 4 "$(gojq '.triggers[] | select(.name == "touch").tid' summaries |
		sort -u | wc -l)"
}

run_tests
