# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads from a loop device whose queue is frozen to change its scheduler. The
# queue cannot drain, since a backup's request is stuck under it. A bystander
# reads another disk.

stage()
{
	null_disk 100
	delayed_disk
	read_elsewhere /dev/nullb0
	loop_disk /dev/dm-0
	echo none >/sys/block/loop0/queue/scheduler
	dmsetup suspend --nolockfs disk
	defer dmsetup resume disk
	start_rival dd if=/dev/loop0 of=/dev/null bs=4k iflag=direct
	await_in 'blkdev_direct_IO|submit_bio_wait' 1 backup
	exec 3</dev/loop0
	start_as tuner tee /sys/block/loop0/queue/scheduler <<<mq-deadline >/dev/null
	remember tuner "$pid"
	await_in freeze_queue 1 tuner
	start dd of=/dev/null bs=4k iflag=direct <&3
	exec 3<&-
	await_in queue_enter 1 dd
	record
}

expect()
{
	verdict waiting throttled
	require 'frozen|freez' queue loop0 "\\b(tuner/$tuner|backup/$rival)\\b"
	forbid 'file system|dirty|journal' 'indexer|nullb0'
}
