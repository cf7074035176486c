# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dd reads directly through dm-delay, whose work function, flush_expired_bios(),
# lets each request go after 200 ms.

stage()
{
	delayed_disk
	slow_down 200 0
	start dd if=/dev/dm-0 of=/dev/null bs=4k iflag=direct
	await_in 'blkdev_direct_IO|submit_bio_wait' 1 dd
	record
}

expect()
{
	verdict waiting
	require "$DISK" 'dm-0' 'flush_(expired|delayed)_bios'
	forbid '\bworker_thread' 'dirty|journal|\btags?\b'
}
