# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# dmesg follows a kernel log that has nothing new.

stage()
{
	start dmesg -w >/dev/null
	await_in devkmsg_read 1 dmesg
	record
}

expect()
{
	healthy idle
}
