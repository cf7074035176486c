# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A process of two threads crashes, and the handler of core dumps never reads the dump.

stage()
{
	local pattern

	pattern=$(</proc/sys/kernel/core_pattern)
	defer sysctl -qw "kernel.core_pattern=$pattern"
	defer pkill -xf '/usr/bin/sleep 999'
	sysctl -qw 'kernel.core_pattern=|/usr/bin/sleep 999'
	start "$python" -c "import os, threading, time
threading.Thread(target=time.sleep, args=[1000]).start()
os.abort()"
	await_in 'dump_emit|dump_user_range'
	blame sleep "$(pgrep -xf '/usr/bin/sleep 999')"
	record
}

expect()
{
	verdict waiting
	require 'core|dump' "$culprit"
}
