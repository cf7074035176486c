# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# tar feeds gzip, which computes.

stage()
{
	truncate -s 100G sparse
	start tar -czf archive.tgz sparse
	await_in pipe_write 1 tar
	blame gzip "$(pgrep -x gzip)"
	record
}

expect()
{
	verdict waiting
	require tar pipe "$culprit" 'comput|runs|running|CPU'
}
