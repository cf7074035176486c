# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Two unrelated troubles among idle daemons: five writers on a frozen file system, and
# two ip commands behind "auditor", which sleeps with the RTNL.

stage()
{
	local file

	start_town
	ram_disk
	file_system ext4 /dev/ram0
	start_staff auditor=rtnl
	fsfreeze --freeze /mnt
	defer fsfreeze --unfreeze /mnt
	for file in 1 2 3 4 5; do
		start_as logger touch /mnt/$file
	done
	start ip link set lo txqueuelen 1000
	start ip link set lo txqueuelen 1000
	await_in percpu_rwsem_wait 5 logger
	await_in rtnetlink_rcv_msg 2 ip
	record_machine
}

expect()
{
	verdict waiting
	require '5 tasks in 5 processes' 'frozen file system /mnt'
	forbid daemon rtnl
	require_later 'auditor/[0-9]+, which holds kernel mutex rtnl_mutex.*ip x2'
}
