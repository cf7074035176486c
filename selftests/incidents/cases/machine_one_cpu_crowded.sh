# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "miner" has a real-time priority on the only CPU that two jobs may use.

stage()
{
	start_town
	on_cpu 1 start sha256sum /dev/zero
	on_cpu 1 start sha1sum /dev/zero
	await grep -qx sha1sum "/proc/$pid/comm"
	start_as miner md5sum /dev/zero
	blame miner
	taskset -cp 1 "$pid" >/dev/null
	chrt -f -p 1 "$pid"
	on_cpu 0 record_machine
}

expect()
{
	verdict queueing
	require "$culprit" 'CPU 1' 'sha256sum|sha1sum'
	forbid daemon
}
