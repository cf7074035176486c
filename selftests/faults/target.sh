#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The target is stuck, or its stacks are junk.

# shellcheck source=selftests/faults/common.sh
. "$(dirname "$0")/common.sh"

# in_kernel THREAD PATTERN: /proc shows the thread waiting there.
in_kernel()
{
	local comm

	comm=$(grep -lx "$1" "/proc/$target"/task/*/comm) &&
		grep -qE "$2" "${comm%comm}stack"
}

sampler_ended()
{
	! kill -0 "$sampler" 2>/dev/null
}

# expect_stuck THREAD PATTERN: every sample has such a kernel frame, and Ctrl-C
# ends sampctl although the target never comes free.
expect_stuck()
{
	eventually in_kernel "$1" "$2"
	sample
	sleep 0.5
	kill -INT "$sampler"
	eventually sampler_ended
	wait "$sampler"

	books_balance
	sampctl export --format folded --thread "$1" >folded
	grep -q . folded || fail "no sample of $1"
	! grep -vE "($2)[^;]*_\[k\]" folded || fail "these lack $2"
}

test_userfaultfd_fault()
{
	launch faults/stuck userfaultfd
	expect_stuck faulting handle_userfault
}

test_fuse_fault()
{
	modprobe fuse
	mkdir fuse
	launch faults/stuck fuse "$PWD/fuse"
	defer umount -l "$PWD/fuse"
	expect_stuck faulting 'filemap_fault|fuse_'
}

test_mmap_lock_held()
{
	modprobe -a loop ext4
	mkfs.ext4 -q image 8M
	mkdir disk
	mount -o loop image disk
	defer umount -l "$PWD/disk"
	launch faults/stuck mmap_lock disk/file
	fsfreeze -f disk
	defer fsfreeze -u "$PWD/disk"
	kill -USR1 "$target"

	expect_stuck queued munmap
	holds summary '.notes | any(test("mmap_lock"))'
}

expect_junk_marked()
{
	launch faults/junk "$1"
	sampctl start --tgid "$target" -d 1 >summary

	books_balance
	holds threads '[.rows[] | select(.name != "junk")] |
		length == 8 and all(.whole == 0 and .samples > 0)'
	holds threads '.rows | map(select(.name | test("noise|cycle"))) |
		all(.truncated == .samples)'
	holds threads '.rows | map(select(.name | test("noise|cycle|junk") | not)) |
		all(.unreadable == .samples)'
}

test_junk_stacks_asleep()
{
	expect_junk_marked asleep
}

test_junk_stacks_busy()
{
	expect_junk_marked busy
}

run_tests
