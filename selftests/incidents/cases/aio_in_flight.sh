# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fio has eight requests in flight with libaio, on a disk that takes 200 ms. Its
# main thread is a loop of 10 ms. A bystander reads another disk.

stage()
{
	null_disk 200 nr_devices=2
	read_elsewhere /dev/nullb1
	start_fio --ioengine libaio --iodepth 8
	await_in 'read_events|io_getevents'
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
