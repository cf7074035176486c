# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads directly in a cgroup whose parent allows 20 requests a second.

stage()
{
	null_disk 0
	limit io.max "$(</sys/block/nullb0/dev) riops=1000"
	echo "$(</sys/block/nullb0/dev) riops=20" >"$cgroups/io.max"
	start dd if=/dev/nullb0 of=/dev/null bs=4k iflag=direct
	await_in blkdev_read_iter 1 dd
	record
}

expect()
{
	verdict throttled
	require 'io\.max' riops=20 '/incident\b'
	forbid riops=1000 /batch
}
