# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A script waits for a child before it reads its output, so the child waits for room.

stage()
{
	start "$python" "$programs/shop.py" wait_before_reading
	await_in pipe_write 1 seq
	await_quiet
	blame seq "$(pgrep -x seq)"
	record
}

expect()
{
	verdict waiting deadlock
	require "$culprit" pipe 'each other|deadlock'
}
