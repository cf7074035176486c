# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Four consumers await a queue that is fed five times a second.

stage()
{
	start_ready "$python" -c "import queue, threading, time
jobs = queue.Queue()
def consume():
	while True: jobs.get()
for _ in range(4): threading.Thread(target=consume).start()
print('ready', flush=True)
while True:
	jobs.put(1)
	time.sleep(0.2)"
	record
}

expect()
{
	healthy idle waiting
	forbid "$LOCK.*holder"
}
