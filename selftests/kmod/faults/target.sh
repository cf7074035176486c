#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The target is stuck, or its stacks are junk.

# shellcheck source=selftests/kmod/faults/common.sh
. "$(dirname "$0")/common.sh"

# in_kernel THREAD PATTERN: /proc shows the thread waiting there.
in_kernel()
{
	local comm

	comm=$(grep -lx "$1" "/proc/$target"/task/*/comm) &&
		grep -qE "$2" "${comm%comm}stack"
}

# expect_stuck THREAD PATTERN: every sample has such a kernel frame, and Ctrl-C
# ends sampctl although the target never comes free.
expect_stuck()
{
	eventually in_kernel "$1" "$2"
	sample -F 100
	sleep 0.5
	kill -INT "$sampler"
	eventually all_ended "$sampler"
	wait "$sampler"

	books_balance
	sampctl export --format folded --thread "$1" >stacks
	grep -q . stacks || fail "no sample of $1"
	! grep -vE "($2)[^;]*_\[k\]" stacks || fail "these lack $2"
}

test_userfaultfd_fault()
{
	launch kmod/faults/stuck userfaultfd
	expect_stuck faulting handle_userfault
}

test_fault_inside_a_system_call()
{
	launch kmod/faults/stuck syscall
	expect_stuck faulting handle_userfault
	! grep -v 'vfs_read_\[k\].*handle_userfault' stacks || fail "these end at the fault"
}

# hang_on_fuse DIRECTORY
hang_on_fuse()
{
	modprobe fuse
	launch kmod/faults/stuck fuse "$1"
	defer umount --force --lazy "$1"
}

test_fuse_fault()
{
	mkdir fuse
	hang_on_fuse "$PWD/fuse"
	expect_stuck faulting 'filemap_fault|fuse_'
}

# With FUSE mounted, a child of sampctl opens its files.
sampler_looks_up()
{
	local helper

	for helper in $(pgrep -P "$sampler"); do
		! grep -qs fuse_lookup "/proc/$helper/stack" || return 0
	done
	return 1
}

test_sources_on_a_hung_file_system()
{
	hang_on_fuse "$SOURCE_DIR/lib"
	sample 2>errors
	eventually sampler_looks_up
	kill -INT "$sampler"
	eventually all_ended "$sampler"
	wait "$sampler"

	expect_match 'gave up on /[^ ]*/lib/workload\.h' "$(<errors)"
	books_balance
	holds lines '.rows | any(.function == "park" and .line > 0 and .source == "")'
}

test_mmap_lock_held()
{
	modprobe -a loop ext4
	mkfs.ext4 -q image 8M
	mkdir disk
	mount -o loop image disk
	defer umount -l "$PWD/disk"
	launch kmod/faults/stuck mmap_lock disk/file
	fsfreeze -f disk
	defer fsfreeze -u "$PWD/disk"
	kill -USR1 "$target"

	expect_stuck queued munmap
	if maps_are_readable "$target"; then
		holds summary '(.notes | any(test("mmap_lock")) | not) and
			.stacks.whole == .samples'
	else
		holds summary '.notes | any(test("mmap_lock"))'
	fi
}

test_junk_stacks()
{
	local asleep

	launch kmod/faults/junk asleep
	asleep=$target
	launch kmod/faults/junk busy
	sampctl start --tgid "$asleep" --tgid "$target" -d 1 >summary

	books_balance
	holds threads '.rows | map(select(.name != "junk")) |
		length == 18 and all(.samples > 0) and
		all(.samples == if .name | test("noise|cycle")
			then .truncated else .unreadable end)'
}

test_an_empty_page_among_the_frames()
{
	launch kmod/faults/holed
	sampctl start --tgid "$target" --stack-size 512K -d 0.5 >summary

	holds threads '.rows | all(.samples > 0 and .truncated == .samples)'
	holds stacks '.rows | all(.user_stack | map(.function) |
		any(. == "vanished") and all(. != "main" and . != null))'
}

test_a_kernel_worker_among_the_threads()
{
	modprobe vhost_net || skip "this kernel has no vhost-net"
	launch kmod/faults/vhost
	grep -q '^vhost-' "/proc/$target"/task/*/comm ||
		skip "before 6.4 the worker is not a thread of the process"
	sampctl start --tgid "$target" -d 0.5 >summary

	books_balance
	holds stacks '.rows | map(select(.kernel_stack | any(.function == "vhost_task_fn"))) |
		length > 0 and all(.user_stack | length == 0)'
}

test_forged_signal_frames()
{
	local size

	launch kmod/faults/forger
	# The smallest copy ends within the alternate stack.
	for size in 1K 16K 128K; do
		sampctl start --tgid "$target" -d 1 --stack-size "$size" >summary
		books_balance
		holds threads '.rows | map(select(.name | test("forger|nothing") | not)) |
			length == 4 and all(.samples > 0 and .truncated == .samples)'
	done
	holds threads '.rows[] | select(.name == "nothing") |
		.samples > 0 and .truncated + .unreadable == 0'
}

run_tests
