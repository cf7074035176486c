#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Healthy processes are named among many whose mappings or files cannot be read.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

stuck=$BUILD_DIR/kmod/faults/workloads/stuck

# has_lines COUNT PATTERN FILE...
has_lines()
{
	(($(cat "${@:3}" 2>/dev/null | grep -cE "$2") >= $1))
}

# are_in_kernel COUNT FUNCTION: that many threads wait there.
are_in_kernel()
{
	has_lines "$1" "$2" /proc/[0-9]*/task/*/stack
}

# A healthy process that is seen last, with a program that nothing else has opened.
expect_healthy_one_named()
{
	local shell=$BASHPID

	cp "$programs/chain.guest" healthy
	start_asleep ./healthy
	# The limit leaves no descriptor for each of the others.
	ulimit -n 128
	sampctl snapshot --tgid "$shell" --children >stacks
	expect_match 'inner.*middle.*outer.*main' "$(<stacks)"
}

test_many_stuck_mmap_locks()
{
	local count=170 i

	modprobe -a loop ext4
	mkfs.ext4 -q image 32M
	mkdir disk
	mount -o loop image disk
	defer umount -l "$PWD/disk"
	for ((i = 0; i < count; i++)); do
		"$stuck" mmap_lock "disk/$i" >>ready &
	done
	eventually has_lines "$count" ready ready
	fsfreeze -f disk
	defer fsfreeze -u "$PWD/disk"
	for i in $(jobs -p); do
		kill -USR1 "$i"
		sleep 0.05
	done
	# On a slow machine a few unmap before they fault, and so stay healthy.
	eventually are_in_kernel 130 __vm_munmap

	expect_healthy_one_named
	# shellcheck disable=SC2046 # One process a word.
	if maps_are_readable $(jobs -p); then
		expect_equal 0 "$(grep -c 'could not be read' stacks || true)"
		expect_match 'u queue_for_lock' "$(<stacks)"
	else
		expect_match 'mmap_lock is held' "$(tr -s ' \n' ' ' <stacks)"
	fi
}

test_many_hung_file_systems()
{
	local count=30 i

	modprobe fuse
	for ((i = 0; i < count; i++)); do
		mkdir "$i"
		"$stuck" fuse "$PWD/$i" >/dev/null &
		defer umount --no-canonicalize --force --lazy "$PWD/$i"
	done
	eventually are_in_kernel "$count" __do_fault

	expect_healthy_one_named
	expect_match 'code.so: opening it blocks, as its file system' "$(tr -s ' \n' ' ' <stacks)"
}

run_tests
