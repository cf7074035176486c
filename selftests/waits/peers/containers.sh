#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The waiter and the culprit are in different PID, mount and network namespaces.

# shellcheck source=selftests/waits/rivals/common.sh
. "$(dirname "$0")/../rivals/common.sh"

# contain NAME SCRIPT: runs it in a container that sees this directory as /opt. $pid
# is then the process NAME there.
contain()
{
	start unshare --pid --mount-proc --net --kill-child \
		sh -ec "mount --bind . /opt; cd /opt; $2" >>output 2>&1
	pid_of "$1"
}

test_file_locks()
{
	local holder kind

	set_up
	ln -s "$workloads/parties" holder
	ln -s "$workloads/parties" waiter
	for kind in posix ofd; do
		contain holder "exec ./holder $kind /opt/$kind 0"
		holder=$pid
		await_in nanosleep 1 holder
		contain waiter "exec ./waiter $kind /opt/$kind 0"
		await_in fcntl_setlk 1 waiter
		expect_facts file-lock "holder,holder/$holder,,,,1"
		kill -KILL "$holder" "$pid"
		eventually is_empty
	done
}

test_inherited_flock()
{
	local keeper

	set_up
	contain sleep 'exec 3>books; flock 3; exec sleep 1000'
	keeper=$pid
	await_in nanosleep 1 sleep
	contain flock 'exec flock books true'
	await_in lock_inode_wait 1 flock
	expect_facts file-lock "holder,sleep/$keeper,,,,1"
}

test_fuse_server_in_a_container()
{
	local server

	set_up
	modprobe fuse
	contain server "mkdir mount; exec $BUILD_DIR/kmod/faults/workloads/stuck fuse /opt/mount"
	server=$pid
	await_in 'filemap_fault|fuse_' 1 faulting
	start nsenter --target "$server" --mount --no-fork stat /opt/mount/file
	await_in 'request_wait_answer|fuse_' 1 stat
	expect_facts fuse "device,,,,/opt/mount,0 peer,server/$server,,,,1" /opt/mount/file
}

run_tests
