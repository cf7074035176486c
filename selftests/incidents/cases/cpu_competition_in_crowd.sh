# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One thread among 300 idle ones computes on CPU 1, which "backup" wants too.

stage()
{
	on_cpu 0 start_bystander md5sum /dev/zero
	renice -n 19 -p "$pid" >/dev/null
	on_cpu 1 start_rival md5sum /dev/zero
	on_cpu 1 start_ready nice -n 5 "$python" -c "import hashlib, threading, time
for _ in range(300): threading.Thread(target=time.sleep, args=[1000]).start()
threading.Thread(target=hashlib.pbkdf2_hmac, args=['sha256', b'a', b'b', 2**31 - 1]).start()
print('ready', flush=True)"
	record
}

expect()
{
	verdict queueing
	blames_rival
}
