# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The main thread has exited, and the only other wants a file that "backup" has locked.

stage()
{
	start_holder_of books.db
	start "$python" -c "import ctypes, fcntl, threading
threading.Thread(target=fcntl.flock, args=[open('books.db'), fcntl.LOCK_EX]).start()
ctypes.CDLL(None).syscall(60, 0)"
	await grep -q '^State:.Z' "/proc/$pid/status"
	await_in lock_inode
	sampctl start -d "$DURATION" --tgid "$pid" >/dev/null
}

expect()
{
	verdict waiting
	require "$FILE_LOCK" "$culprit"
}
