# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads directly from a RAM disk, of which its cgroup's io.max allows five
# requests a second.

stage()
{
	ram_disk
	limit io.max "$(</sys/block/ram0/dev) riops=5"
	start dd if=/dev/ram0 of=/dev/null bs=4k iflag=direct
	await_in 'blkdev_direct_IO|submit_bio_wait' 1 dd
	record
}

expect()
{
	verdict throttled waiting
	require 'io\.max|I/O limit|\bthrottl' ram0
	forbid 'cpu\.max|dirty' '\bworker_thread'
}
