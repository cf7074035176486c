# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program reads a mapped file on a FUSE mount whose server is stopped.

stage()
{
	local server

	start_bindfs
	server=$pid
	blame bindfs
	head -c 8M /dev/zero >exported/index.bin
	start "$python" -c "import mmap, os, signal, sys
file = open('/mnt/index.bin', 'rb')
index = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
os.kill(int(sys.argv[1]), signal.SIGSTOP)
index[1 << 22]" "$server"
	# Until then, Python may be faulting its own code in.
	await grep -q '^State:.T' "/proc/$server/status"
	await_in filemap_fault 1 python3
	record
}

expect()
{
	verdict waiting
	require 'page' "$culprit" stopped
}
