#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Lines of the real kernel, beside those that addr2line gives for /proc/PID/stack.
# $DEBUG_ROOT is where its -dbg package is unpacked, if that is not installed.

# shellcheck source=selftests/stacks/common.sh
. "$(dirname "$0")/../stacks/common.sh"

debug=${DEBUG_ROOT-}/usr/lib/debug
vmlinux=$debug/boot/vmlinux-$(uname -r)

# expect_lines FILE FUNCTION: $pid waits in it, where $recording says.
expect_lines()
{
	local offset places ours place

	offset=$(grep -oP " $2\+\K0x[0-9a-f]+" /proc/"$pid"/task/*/stack -h)
	places=$(eu-addr2line -i -s -e "$1" "$2+$((offset - 1))" | cut -d: -f1,2)
	expect_match '^[a-z_.-]+:[0-9]+' "$places"
	ours=$(sampctl report "$recording" --view lines --format csv | tr , :)
	for place in $places; do
		expect_match "/$place:" "$ours"
	done
}

need_debug_info()
{
	[ -e "$vmlinux" ] || skip "there is no $vmlinux: set DEBUG_ROOT"
}

test_image()
{
	local recording

	need_debug_info
	start_asleep "$workloads/tricky" deep 1
	sampctl start --tgid "$pid" -d 100ms -o early --vmlinux "$vmlinux" >/dev/null
	sampctl start --tgid "$pid" -d 100ms -o bare >/dev/null
	sampctl symbolize bare --vmlinux "$vmlinux" -o late
	for recording in early late; do
		expect_lines "$vmlinux" do_syscall_64
	done
}

test_module()
{
	local recording=sampctl.data

	need_debug_info
	modprobe fuse
	mkdir mount
	start_asleep "$workloads/shifting" fuse mount forever
	sampctl start --tgid "$pid" -d 100ms --vmlinux "$vmlinux" >/dev/null
	expect_lines "$debug/lib/modules/$(uname -r)/kernel/fs/fuse/fuse.ko" fuse_dev_read
}

test_another_build()
{
	expect_error 1 'is of another build' \
		sampctl start --vmlinux "$programs/linux/vmlinux" -- true
}

run_tests
