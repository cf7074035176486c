# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads from a disk that has two tags, for which twelve threads of a backup
# queue too. A bystander reads another disk.

stage()
{
	null_disk 50 hw_queue_depth=2 nr_devices=2
	read_elsewhere /dev/nullb1
	start_rival fio --name reader --thread --filename /dev/nullb0 --direct 1 \
		--time_based --runtime 1000 --output /dev/null --numjobs 12
	await_in blk_mq_get_tag 8
	start dd if=/dev/nullb0 of=/dev/null bs=4k iflag=direct
	await_in blk_mq_get_tag 1 dd
	record
}

expect()
{
	verdict waiting
	require '\btags?\b|request slot|queue is full' nullb0
	blames_rival
	forbid 'dirty|journal|page lock' nullb1
}
