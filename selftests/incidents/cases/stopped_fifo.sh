# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "sort" reads a FIFO whose writer, in another mount namespace, is stopped. So is
# "archiver", which has another FIFO of the same name.

stage()
{
	mkdir other
	mkfifo feed other/feed
	start_as archiver sleep 1000 1<>other/feed
	stop "$pid"
	ln -s /usr/bin/sleep exporter
	start unshare --mount ./exporter 1000 1<>feed
	blame exporter
	stop "$pid"
	start sort feed
	await_in pipe_read 1 sort
	record
}

expect()
{
	verdict waiting
	require sort 'feed|pipe|fifo' "$culprit" stopped
	forbid "$DISK" "$LOCK" archiver
}
