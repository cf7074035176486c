# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd syncs small writes to one partition, while a backup syncs large ones to the
# other. The disk lets only a few such writes in at a time. A bystander writes to
# another disk.

stage()
{
	null_disk 50 nr_devices=2
	echo 16 >/sys/block/nullb0/queue/max_sectors_kb
	echo 1000 >/sys/block/nullb0/queue/wbt_lat_usec
	addpart /dev/nullb0 1 2048 $((1 << 24))
	addpart /dev/nullb0 2 $((1 << 25)) $((1 << 24))
	start_bystander dd if=/dev/zero of=/dev/nullb1 bs=1M oflag=direct
	start_rival dd if=/dev/zero of=/dev/nullb0p2 bs=2M oflag=dsync
	start dd if=/dev/zero of=/dev/nullb0p1 bs=512k oflag=dsync
	await_in 'wbt_wait|rq_qos_wait' 1 dd
	record
}

expect()
{
	verdict waiting throttled
	require 'writeback throttling|\bwbt\b' nullb0p1
	blames_rival
	forbid 'io\.max|journal' nullb1
}
