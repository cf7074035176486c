# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Six readers of three names share a slow disk.

stage()
{
	local name

	start_town
	null_disk 20
	for name in backup backup backup scrub scrub report; do
		start_as $name dd if=/dev/nullb0 of=/dev/null bs=64k iflag=direct
	done
	await_in 'io_schedule|submit_bio_wait|blkdev_direct_IO' 4
	record_machine
}

expect()
{
	verdict waiting
	require '[56] tasks' nullb0 backup
	forbid daemon stuck
}
