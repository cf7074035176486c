# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A daemon has a child that listens, and itself naps for ever.

stage()
{
	start "$python" -c "import subprocess, time
subprocess.Popen(['redis-server', '--bind', '127.0.0.1', '--save', '', '--logfile', '/dev/null'])
while True: time.sleep(0.5)"
	await quietly redis-cli ping
	await_quiet
	record
}

expect()
{
	healthy idle waiting
	forbid 'for its child'
}
