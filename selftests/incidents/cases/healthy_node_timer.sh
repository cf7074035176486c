# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Node runs a timer ten times a second, and has nothing else to do.

stage()
{
	start_ready /usr/bin/node -e 'setInterval(() => {}, 100); console.log("ready")'
	sleep 1
	record
}

expect()
{
	healthy idle
}
