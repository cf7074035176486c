# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program syncs one empty file after another on XFS, whose disk takes 200 ms a
# write. A bystander does the same on another disk.

stage()
{
	delayed_disk
	file_system xfs /dev/dm-0
	file_system xfs /dev/ram1 /srv
	slow_down 0 200
	start_bystander "$loads" save_receipts /srv/copy
	start_as app "$loads" save_receipts /mnt/receipt
	await_in 'xlog_|xfs_log_force' 1 app
	record
}

expect()
{
	verdict waiting
	require '\bXFS\b' '\blog\b|journal' dm-0
	blames_nobody
	forbid 'dirty|jbd2' '\bworker_thread' 'ram1|/srv'
}
