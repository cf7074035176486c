# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernel's NFS server on the guest's loopback, with no daemon beside it.

nfsd=/proc/fs/nfsd

# tell_nfsd CACHE LINE: what rpc.mountd would answer, if the kernel asked it.
tell_nfsd()
{
	printf '%s\n' "$2" >"/proc/net/rpc/$1/channel"
}

# start_nfsd DIRECTORY: exports it as the root of NFSv4.
start_nfsd()
{
	local never=2147483647 no_subtree_check=0x400 has_fsid=0x2000

	echo 'tcp 2049' >$nfsd/portlist
	echo 2 >$nfsd/threads
	tell_nfsd auth.unix.ip "nfsd 127.0.0.1 $never guest"
	tell_nfsd nfsd.export "guest $1 $never $((no_subtree_check | has_fsid)) 65534 65534 0"
	tell_nfsd nfsd.fh "guest 1 \\x00000000 $never $1"
}

stop_nfsd()
{
	echo 0 >$nfsd/threads
}

# mount_nfs SERVED MOUNTED: a hard mount, which asks the server about everything.
mount_nfs()
{
	modprobe -aq nfsd nfsv4 || skip "the kernel has no NFS"
	mkdir "$1" "$2"
	mount -t tmpfs served "$1"
	defer umount --lazy "$1"
	mount -t nfsd nfsd $nfsd
	defer umount $nfsd
	# Version 3 would need rpcbind.
	echo '-3 +4' >$nfsd/versions
	# A server opens no file for so long after its start. This is the least.
	echo 10 | tee $nfsd/nfsv4{lease,grace}time >/dev/null
	start_nfsd "$1"
	defer stop_nfsd
	mount --internal-only -t nfs4 127.0.0.1:/ "$2" \
		-o vers=4.1,addr=127.0.0.1,clientaddr=127.0.0.1,hard,noac
	defer umount --internal-only --no-canonicalize --force --lazy "$2"
}
