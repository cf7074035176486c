# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job with nice 19 shares its CPU with "backup". "indexer" has the other CPU.

stage()
{
	on_cpu 1 start_bystander sha1sum /dev/zero
	on_cpu 0 start_rival sha1sum /dev/zero
	on_cpu 0 start nice -n 19 md5sum /dev/zero
	await has_run "$rival"
	record
}

expect()
{
	verdict queueing
	require md5sum
	blames_rival
}
