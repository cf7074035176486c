# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Eight C++ threads wait for letters, and main() for a line from its terminal.

stage()
{
	start_ready script -qfec "$built/office idle_pool" /dev/null <>/dev/ptmx
	await_quiet
	pid=$(pgrep -x office) record
}

expect()
{
	healthy idle
}
