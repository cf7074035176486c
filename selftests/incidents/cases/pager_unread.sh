# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# seq's output goes to a pager, which awaits a key.

stage()
{
	mkfifo keys
	start script -qc 'seq 1000000 | less' /dev/null <>keys >/dev/null
	await_in pipe_write 1 seq
	blame less "$(pgrep -x less)"
	pid=$(pgrep -x seq) record
}

expect()
{
	verdict waiting
	require seq pipe "$culprit"
}
