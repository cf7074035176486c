# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program syncs files on ext4, on a slow disk, while a backup creates and
# removes files there as fast as it can. A bystander fills the journal of another
# disk.

stage()
{
	delayed_disk
	file_system ext4 /dev/dm-0
	file_system ext4 /dev/ram1 /srv
	slow_down 0 200
	start_bystander "$loads" draft_receipts /srv/copy
	start_rival "$loads" draft_receipts /mnt/copy
	start_as app "$loads" save_receipts /mnt/receipt
	await_in jbd2_log_wait_commit 1 app
	record
}

expect()
{
	verdict waiting
	require 'journal' 'commit' dm-0
	blames_rival
	forbid 'dirty|xfs' 'ram1|/srv'
}
