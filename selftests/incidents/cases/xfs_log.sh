# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program syncs one empty file after another on XFS, whose disk takes 200 ms a
# write.

stage()
{
	delayed_disk
	file_system xfs /dev/dm-0
	slow_down 0 200
	start "$python" "$programs/shop.py" save_receipts
	await_in 'xlog_|xfs_log_force' 1 app
	record
}

expect()
{
	verdict waiting
	require '\bXFS\b' '\blog\b|journal' 'receipt|/mnt|dm-0'
	forbid 'dirty|jbd2' '\bworker_thread'
}
