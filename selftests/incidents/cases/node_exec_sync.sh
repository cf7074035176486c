# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Node's event loop is held up by execFileSync() of a child that hangs.

stage()
{
	ln -s /usr/bin/sleep migrate
	start /usr/bin/node -e 'child_process.execFileSync("./migrate", ["1000"])'
	await_in nanosleep 1 migrate
	blame migrate "$(pgrep -x migrate)"
	record
}

expect()
{
	verdict waiting
	require "$culprit"
}
