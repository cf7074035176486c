# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# main() wants a std::future, whose thread reads a FIFO that "feeder" never writes to.

stage()
{
	mkfifo feed
	start_as feeder sleep 1000 1<>feed
	blame feeder
	start_ready "$built/office" lost_future <feed
	await_in pipe_read 1 fetcher
	record
}

expect()
{
	verdict waiting
	require fetcher 'pipe|feed' "$culprit"
	forbid deadlock
}
