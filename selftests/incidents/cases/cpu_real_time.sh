# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# sha256sum may use only CPU 1, which a real-time process takes. A bystander keeps
# CPU 0 busy.

stage()
{
	on_cpu 0 start_bystander md5sum /dev/zero
	renice -n 19 -p "$pid" >/dev/null
	on_cpu 1 start_rival md5sum /dev/zero
	on_cpu 1 start sha256sum /dev/zero
	await grep -qx sha256sum "/proc/$pid/comm"
	# The shell must not be caught on that CPU either.
	taskset -cp 0 $BASHPID >/dev/null
	chrt --fifo -p 1 "$rival"
	record
}

expect()
{
	verdict queueing
	require sha256sum '\bCPU 1\b' SCHED_FIFO
	blames_rival
	forbid 'cpu\.max|quota' sampctl
}
