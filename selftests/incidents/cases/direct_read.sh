# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads directly from a disk that takes 100 ms a request, and has it to itself.
# A bystander reads another.

stage()
{
	null_disk 100 nr_devices=2
	read_elsewhere /dev/nullb1
	start dd if=/dev/nullb0 of=/dev/null bs=4k iflag=direct
	await_in 'blkdev_direct_IO|submit_bio_wait' 1 dd
	record
}

expect()
{
	verdict waiting
	require "$DISK" nullb0
	blames_nobody
	forbid 'dirty|journal|\btags?\b|throttl|page lock' nullb1
}
