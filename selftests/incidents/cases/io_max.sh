# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads directly from a RAM disk, of which its cgroup's io.max allows five
# requests a second. The parent's limit is ample, and a bystander is throttled on
# that disk by a limit of its own.

stage()
{
	ram_disk
	limit io.max "$(</sys/block/ram0/dev) riops=40" night
	start_bystander dd if=/dev/ram0 of=/dev/null bs=4k iflag=direct
	limit io.max "$(</sys/block/ram0/dev) riops=5 wiops=2"
	echo "$(</sys/block/ram0/dev) riops=9000" >"$cgroups/io.max"
	start dd if=/dev/ram0 of=/dev/null bs=4k iflag=direct
	await_in 'blkdev_direct_IO|submit_bio_wait' 1 dd
	record
}

expect()
{
	verdict throttled waiting
	require 'io\.max' '\briops=5\b' /incident/batch ram0
	blames_nobody
	forbid 'cpu\.max|dirty' '\bworker_thread' 'night|riops=(40|9000)'
}
