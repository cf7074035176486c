# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants a file that "backup" has locked, and "backup" gets no CPU beside "miner".

stage()
{
	ln -s /usr/bin/md5sum backup
	on_cpu 1 start chrt --idle 0 flock -F books.db ./backup /dev/zero
	blame backup
	on_cpu 1 start_as miner sha1sum /dev/zero
	on_cpu 0 start flock books.db true
	await_in lock_inode 1 flock
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" "$culprit" miner
}
