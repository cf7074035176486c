# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A Tcl server has no clients.

stage()
{
	echo 'socket -server list -myaddr 127.0.0.1 8080; puts ready; vwait forever' >server.tcl
	start_ready tclsh server.tcl
	await_quiet
	record
}

expect()
{
	healthy idle
}
