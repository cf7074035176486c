# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dash's "wait" awaits a signal, while one of its two jobs is stopped.

stage()
{
	start dash -c 'true & gzip </dev/zero >/dev/null & wait'
	await quietly pgrep -x gzip
	blame gzip "$(pgrep -x gzip)"
	stop "$(pgrep -x gzip)"
	record
}

expect()
{
	verdict waiting
	require dash "$culprit" stopped
}
