# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads one partition of a disk of 4 MB/s, while a backup reads the other in
# large requests. A bystander reads another disk.

stage()
{
	null_disk 5 nr_devices=2 mbps=4
	addpart /dev/nullb0 1 2048 $((1 << 24))
	addpart /dev/nullb0 2 $((1 << 25)) $((1 << 24))
	start_bystander dd if=/dev/nullb1 of=/dev/null bs=64k iflag=direct
	start_rival dd if=/dev/nullb0p2 of=/dev/null bs=64k iflag=direct
	start dd if=/dev/nullb0p1 of=/dev/null bs=4k iflag=direct
	await_in 'blkdev_direct_IO|submit_bio_wait' 1 dd
	record
}

expect()
{
	verdict waiting
	require "$DISK" nullb0p1
	blames_rival
	forbid 'dirty|journal' nullb1
}
