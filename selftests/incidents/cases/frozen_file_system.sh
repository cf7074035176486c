# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Three processes write to three files on a file system that is frozen. A
# bystander writes to one that is not.

stage()
{
	local writers=() file

	ram_disk
	file_system ext4 /dev/ram0
	file_system ext4 /dev/ram1 /srv
	start_bystander "$loads" append_entries /srv/entries.csv
	exec 3>/mnt/east.csv 4>/mnt/west.csv 5>/mnt/north.csv
	fsfreeze --freeze /mnt
	defer fsfreeze --unfreeze /mnt
	for file in 3 4 5; do
		start_as logger yes >&$file
		writers+=(--tgid "$pid")
	done
	exec 3>&- 4>&- 5>&-
	await_in percpu_rwsem_wait 3 logger
	record "${writers[@]:0:4}"
}

expect()
{
	verdict waiting
	require logger 'frozen|freeze' '/mnt([^/]|$)'
	require '\b(9[0-9]|100)(\.[0-9])?%|\b(all|whole|throughout|stuck)\b'
	forbid '\b33(\.[0-9])?%' 'indexer|/srv|ram1'
}
