# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# ip wants the RTNL, which "auditor" of another process took before the session and
# sleeps with. "idler" has another mutex, with a queue of its own.

stage()
{
	start_staff idler=mutex:1 rival=mutex:1 auditor=rtnl
	start ip link set lo txqueuelen 1000
	await_in rtnetlink_rcv_msg 1 ip
	record
}

expect()
{
	verdict waiting
	require rtnl auditor
	forbid idler rival deadlock
}
