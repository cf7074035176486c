#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "snapshot -a" on a sick machine: it ends, with kernel stacks and causes, and Ctrl-C works.

# shellcheck source=selftests/incidents/staging.sh
. "$(dirname "$0")/../incidents/staging.sh"
# shellcheck source=selftests/machine/nfs.sh
. "$SOURCE_DIR/machine/nfs.sh"

stuck=$BUILD_DIR/kmod/faults/workloads/stuck

# snapshot [PREFIX...]: sets $text. The time is for the reader of the log.
snapshot()
{
	local start=$SECONDS

	COLUMNS=300 "$@" sampctl snapshot -a >/run/tmp/snapshot &
	eventually all_ended $!
	wait $!
	text=$(</run/tmp/snapshot)
	echo "$((SECONDS - start)) s: $(sed -n 4p <<<"$text")"
}

has_session()
{
	sampctl status | grep -q sampling
}

# interrupt [PREFIX...]: Ctrl-C ends a snapshot that would take 100 s, and a recording.
interrupt()
{
	local command

	for command in 'snapshot -n 1000' 'start -o -'; do
		# shellcheck disable=SC2086 # Several words.
		env --default-signal=INT "$@" sampctl $command -a >/dev/null 2>&1 &
		eventually has_session
		sleep 1
		kill -INT $!
		eventually all_ended $!
	done
}

# install_in DIR PROGRAM...: with their libraries.
install_in()
{
	local program

	mkdir -p "$1"/{bin,proc,sys,dev}
	for program in "${@:2}"; do
		program=$(command -v "$program")
		cp "$program" "$1/bin"
		ldd "$program" | grep -o '/[^ ]*' | xargs cp -n --parents -t "$1"
	done
}

test_frozen_root()
{
	local dir in_root=(env PATH=/bin "$(command -v chroot)" /mnt)

	enter_cgroups
	ram_disk
	file_system ext4 /dev/ram0
	mount -o remount,strictatime /mnt
	install_in /mnt sampctl tee
	for dir in proc sys dev; do
		mount --rbind "/$dir" "/mnt/$dir"
		mount --make-rslave "/mnt/$dir"
		defer umount -R "/mnt/$dir"
	done
	fsfreeze --freeze /mnt
	defer fsfreeze --unfreeze /mnt
	for dir in one two three; do
		start "${in_root[@]}" tee "/$dir"
	done
	await_in percpu_rwsem_wait 3 tee

	snapshot "${in_root[@]}"
	expect_match '3 tasks in 3 processes wait on frozen file system /' "$text"
	expect_match 'k percpu_rwsem_wait' "$text"
	interrupt "${in_root[@]}"
}

test_hung_fuse()
{
	local dir server='the FUSE server on'

	enter_cgroups
	modprobe fuse
	for dir in one two three; do
		mkdir "$dir"
		start_ready "$stuck" fuse "$PWD/$dir"
		defer umount --force --lazy "$PWD/$dir"
		start stat "$dir/file"
	done
	await_in 'request_wait_answer|fuse_simple_request' 3 stat

	snapshot
	expect_match 'k (__)?fuse_simple_request|k request_wait_answer' "$text"
	interrupt
	! on_debug_kernel || skip 'on the debug kernel the finders miss their deadline'
	# Only a newer kernel says which of several busy servers has which mount.
	! grep -qs ^fuse_connection: /proc/[0-9]*/fdinfo/* ||
		server='server/[0-9]+, which serves the FUSE mount'
	for dir in one two three; do
		expect_match "stat/[0-9]+ waits for $server [^ ]*/${dir}[. ]" "$text"
	done
}

test_hung_nfs()
{
	local each

	enter_cgroups
	mount_nfs "$PWD/served" "$PWD/mounted"
	cp "$(command -v sleep)" "$(command -v sh)" served
	# sampctl wants the programs of these two, and one of them is in the verdict.
	start mounted/sleep 1000
	await_in nanosleep 1 sleep
	mkfifo go
	start mounted/sh -c 'read -r word <go; : <mounted/file'
	await_in 'fifo_open|wait_for_partner' 1 sh
	stop_nfsd
	defer end_programs
	defer start_nfsd "$PWD/served"
	echo >go
	for each in one two; do
		start stat "mounted/$each"
	done
	await_in 'rpc_wait_bit_killable|nfs4_wait_clnt_recover' 3

	snapshot
	expect_match '3 tasks in 3 processes wait for a file server on [^ ]*/mounted;' "$text"
	expect_match 'k nfs4?_' "$text"
	expect_match 'mounted/sh: opening it blocks' "$text"
	interrupt
}

# The kernel lets nobody out of a request that a FUSE server has read.
test_unanswered_fuse()
{
	enter_cgroups
	modprobe fuse
	mkdir mounted
	start_ready "$stuck" unanswered "$PWD/mounted"
	defer umount --no-canonicalize --force --lazy "$PWD/mounted"
	await_in __do_fault 1 faulting

	# The helper that it leaves behind keeps no pipe open and no session, and was not sampled.
	sampctl start -a -d 3 2>&1 | cat >/dev/null &
	eventually all_ended $!
	expect_error 1 '' has_session
	sampctl report --view threads --format csv >table
	grep -q faulting table
	expect_error 1 '' grep sampctl table

	snapshot
	# That helper is now one of the machine's stuck tasks.
	expect_match 'processes wait for server/[0-9]+, which serves the FUSE mount' "$text"
	expect_match 'code.so: opening it blocks' "$text"
	interrupt
}

test_stuck_mmap_locks()
{
	local each jammed=()

	enter_cgroups
	ram_disk
	file_system ext4 /dev/ram0
	for each in {1..20}; do
		start_ready "$stuck" mmap_lock "/mnt/$each"
		jammed+=("$pid")
	done
	fsfreeze --freeze /mnt
	defer fsfreeze --unfreeze /mnt
	kill -USR1 "${jammed[@]}"
	await_in munmap 20 queued

	snapshot
	# The call names no file, and a queue is left out if its last reader has left.
	expect_match '[234][0-9] tasks in 20 processes wait for a frozen file system' "$text"
	if [[ $(uname -v) = *PREEMPT_RT* ]]; then
		# Its rwsems keep no reader, so none may be named.
		expect_match '20 tasks .* rwsem \(write\) in __vm_munmap, whose holder is unknown' "$text"
	else
		expect_match 'mmap_lock.*probably held by faulting/' "$text"
	fi
	interrupt
}

test_short_of_memory()
{
	local kib

	! on_debug_kernel || skip "KASAN's own needs do not fit in the memory that is left"
	enter_cgroups
	start_staff auditor=mutex:0 'clerk*3=mutex:0'
	mkdir ballast
	mount -t ramfs none ballast
	defer umount ballast
	# What is left has to hold the session, sampctl and its files.
	kib=$(awk '/MemAvailable/ { print $2 }' /proc/meminfo)
	head -c "$((kib - (40 << 10)))K" /dev/zero >ballast/file
	grep MemAvailable /proc/meminfo

	snapshot
	expect_match '3 threads of app/[0-9]+ wait for auditor/[0-9]+, which holds kernel mutex' "$text"
	expect_match 'k linger' "$text"
	interrupt
}

run_tests
