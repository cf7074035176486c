# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four threads take orders from a queue, whose producer waits for a slow disk.

stage()
{
	null_disk 20
	start "$python" -c "import mmap, os, queue, threading
orders = queue.Queue()
def pack():
	while True: orders.get()
for _ in range(4): threading.Thread(target=pack).start()
disk, page = os.open('/dev/nullb0', os.O_DIRECT), mmap.mmap(-1, 4096)
while True: orders.put(os.preadv(disk, [page], 0))"
	await_in 'blkdev_direct_IO|submit_bio_wait'
	record
}

expect()
{
	verdict waiting
	require "$DISK" nullb0
	forbid 'GIL'
}
