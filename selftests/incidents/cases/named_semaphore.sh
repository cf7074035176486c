# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A process awaits a named semaphore that the other, which sleeps, has taken.

stage()
{
	start "$python" -c "import multiprocessing, time
turn = multiprocessing.Lock()
turn.acquire()
multiprocessing.Process(target=turn.acquire).start()
time.sleep(1000)"
	await_in futex_wait
	await_quiet
	record --children
}

expect()
{
	verdict waiting unknown
	require "$LOCK|semaphore"
}
