# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program syncs one empty file after another on ext4, whose disk takes 200 ms a
# write.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	slow_down 0 200
	start "$python" "$programs/shop.py" save_receipts
	await_in jbd2_log_wait_commit 1 app
	record
}

expect()
{
	verdict waiting
	require 'journal' 'commit' 'receipt|/mnt|dm-0'
	forbid 'dirty|xfs'
}
