# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# apt-get tries again and again for dpkg's lock, which another process has.

stage()
{
	start_as backup "$python" -c "import fcntl, time
lock = open('/var/lib/dpkg/lock-frontend', 'w')
fcntl.lockf(lock, fcntl.LOCK_EX)
time.sleep(1000)"
	await_in nanosleep 1 backup
	start apt-get -o DPkg::Lock::Timeout=1000 remove nothing >output 2>&1
	await grep -q 'Waiting for cache lock' output
	record
}

expect()
{
	verdict waiting unknown
	require apt-get "$LOCK"
}
