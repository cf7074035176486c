# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fio has eight requests in flight with io_uring, on a disk that takes 200 ms. Its
# main thread is a loop of 10 ms. A bystander reads another disk.

stage()
{
	null_disk 200 nr_devices=2
	read_elsewhere /dev/nullb1
	start_fio --ioengine io_uring --iodepth 8
	await_in 'io_cqring_wait|io_uring_enter'
	record
}

expect()
{
	verdict waiting
	require "$DISK" nullb0
	blames_nobody
	forbid '\btags?\b' nullb1
	forbid_instead "$ASLEEP"
}
