# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Jobs of one name wait for two file locks: three for that of "backup", and one for
# that of "archiver".

stage()
{
	local file

	start_town
	start_as archiver flock mail.db sleep 1000
	await_in nanosleep 1 sleep
	start_as backup flock books.db sleep 1000
	blame backup
	await_in nanosleep 2 sleep
	for file in books mail books books; do
		start_as nightly flock $file.db true
	done
	await_in 'locks_lock_inode_wait|flock_lock_inode' 4 nightly
	record_machine
}

expect()
{
	verdict waiting
	require '3 tasks' "$FILE_LOCK" 'books\.db' "$culprit"
	forbid archiver daemon
	require_later 'nightly/[0-9]+ waits for archiver/.*mail\.db'
}
