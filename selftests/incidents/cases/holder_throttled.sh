# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants a file that "backup" has locked, and "backup" is throttled by cpu.max.

stage()
{
	limit cpu.max '5000 100000'
	ln -s /usr/bin/md5sum backup
	start flock -F books.db ./backup /dev/zero
	blame backup
	await has_counted cpu.stat nr_throttled
	unlimit
	start flock books.db true
	await_in lock_inode 1 flock
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" "$culprit" 'cpu\.max|quota'
}
