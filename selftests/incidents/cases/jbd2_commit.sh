# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program syncs one empty file after another on ext4, whose disk takes 200 ms a
# write. A bystander does the same on another disk.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	file_system ext4 /dev/ram1 /srv
	slow_down 0 200
	start_bystander "$loads" save_receipts /srv/copy
	start_as app "$loads" save_receipts /mnt/receipt
	await_in jbd2_log_wait_commit 1 app
	record
}

expect()
{
	verdict waiting
	require 'journal' 'commit' dm-0 'writing the log'
	blames_nobody
	forbid 'dirty|xfs' 'ram1|/srv'
}
