# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Of the jobs of xargs, one opens a FIFO that nobody writes to.

stage()
{
	touch a c
	mkfifo b.log
	printf '%s\n' a b.log c >list
	start xargs -a list -P3 -n1 md5sum >/dev/null
	await_in 'fifo_open|wait_for_partner' 1 md5sum
	blame md5sum "$(pgrep -nf 'md5sum b.log')"
	await_quiet
	record
}

expect()
{
	verdict waiting
	require xargs "$culprit" 'b\.log'
}
