# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Twelve threads of fio read from a disk that has two tags, so ten wait for one. A
# bystander reads another disk.

stage()
{
	null_disk 50 hw_queue_depth=2 nr_devices=2
	read_elsewhere /dev/nullb1
	start_fio --numjobs 12
	await_in blk_mq_get_tag 8
	record
}

expect()
{
	verdict waiting
	require '\btags?\b|request slot|queue is full' nullb0
	blames_nobody
	forbid 'dirty|journal|page lock' nullb1
	forbid_instead "$ASLEEP"
}
