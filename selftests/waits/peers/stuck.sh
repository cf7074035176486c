#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The finders answer although the waiter, or a stranger, is stuck and holds a lock.

# shellcheck source=selftests/waits/rivals/common.sh
. "$(dirname "$0")/../rivals/common.sh"

stuck=$BUILD_DIR/kmod/faults/workloads/stuck
tangled=$BUILD_DIR/waits/peers/workloads/tangled

# On the debug kernel interrupts can take a quarter of the CPUs, and are then named.
all=all
! on_debug_kernel || all=all,cpu-users

# thread_named NAME: makes $pid that thread of its own.
thread_named()
{
	local comm

	comm=$(grep -lx "$1" "/proc/$pid"/task/*/comm)
	comm=${comm%/comm}
	pid=${comm##*/}
}

# Its taker is gone and its keeper has another name for the file, so the finder has
# to read every descriptor on the machine, and the fdinfo of each that has a path.
expect_keeper_of_a_lock()
{
	local keeper

	touch books
	ln books ledger
	start sh -c 'exec 3<ledger; flock 3; exec sleep 1000'
	keeper=$pid
	await_in nanosleep 1 sleep
	start flock books true
	await_in lock_inode_wait 1 flock
	expect_facts file-lock "holder,sleep/$keeper,,,,1"
}

# dead_server: of "mount". $opened is a process and its descriptor of a file there.
dead_server()
{
	local link

	modprobe fuse
	mkdir mount
	start_ready "$stuck" fuse "$PWD/mount"
	defer umount --no-canonicalize --force --lazy "$PWD/mount"
	await_in 'filemap_fault|fuse_' 1 faulting
	link=$(find "/proc/$pid/fd" -lname '*/code.so')
	opened=("$pid" "${link##*/}")
	served="device,,,,$PWD/mount,0 peer,server/$(pgrep -x server),,,,1"
}

# expect_server [PATH]: for a call that does not tell its file. The mount is inferred
# only if the wait is known to be for FUSE, which is when that finder is asked alone.
expect_server()
{
	expect_facts fuse "$served" "$@"
	expect_facts "$all" '(nothing|peer),[^ ]*( peer,[^ ]*)?' "$@"
}

test_dead_fuse_server()
{
	set_up
	dead_server
	thread_named faulting
	expect_server
	start stat mount/other/file
	await_in 'request_wait_answer|fuse_' 1 stat
	expect_facts "$all" "(.* )?$served" mount/other/file
	expect_keeper_of_a_lock
}

# In exec, reading its stack to see where it is may take the lock in question.
has_closed()
{
	! printf '%s\n' "/proc/$pid"/fd/* | grep -q "/$1\$"
}

test_exec_stuck_in_a_close()
{
	set_up
	dead_server
	start_ready "$tangled" exec "${opened[@]}"
	await has_closed "$(awk '{ print $2 }' output)"
	expect_server /bin/true
	expect_keeper_of_a_lock
}

test_exec_stuck_on_a_disk()
{
	set_up
	delayed_disk
	dmsetup suspend --nolockfs disk
	defer dmsetup resume disk
	start_ready "$tangled" aio /dev/dm-0
	await is_in_exec "$pid"
	expect_facts "$all" '(nothing|device),[^ ]*' /bin/true
	expect_keeper_of_a_lock
}

test_socket_locked_by_a_stuck_thread()
{
	set_up
	dead_server
	start_ready "$tangled" send "${opened[@]}"
	await_in sk_wait_data 1 receiver
	kill -USR1 "$pid"
	await_in tcp_sendmsg 1 tangled
	thread_named receiver
	expect_facts peer "descriptor,,tcp [^,]*,data,,3 peer,listener/$(pgrep -x listener),.*"
}

test_mmap_lock_on_a_frozen_mount()
{
	set_up
	ram_disk
	file_system ext4 /dev/ram0
	start_ready "$stuck" mmap_lock /mnt/file
	freeze /mnt
	kill -USR1 "$pid"
	await_in munmap 1 queued
	thread_named queued
	expect_facts "$all" 'nothing,,,,,0'
	expect_keeper_of_a_lock
}

# The fdinfo of /dev/net/tun takes the RTNL.
test_tunnel_while_the_rtnl_is_held()
{
	local tunnel

	set_up
	modprobe tun
	start_ready sh -c 'exec 3<>/dev/net/tun; echo ready; exec tail -f /dev/null'
	tunnel=$pid
	start_staff auditor=rtnl
	expect_keeper_of_a_lock
	pid=$tunnel
	expect_facts device,users 'nothing,,,,,0'
}

run_tests
