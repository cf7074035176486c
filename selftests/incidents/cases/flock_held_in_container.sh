# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A job wants a file that "backup" has locked from inside other PID and mount namespaces, under another path.

stage()
{
	mkdir books inside
	ln -s /usr/bin/flock locker
	ln -s /usr/bin/sleep backup
	start unshare -mpf --mount-proc sh -c 'mount --bind books inside; exec ./locker -F inside/a.db ./backup 1000'
	await_in nanosleep 1 backup
	blame backup "$(pgrep -x backup)"
	start flock books/a.db true
	await_in lock_inode 1 flock
	record
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" "$culprit"
}
