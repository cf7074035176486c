# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# main() awaits a future, whose thread hashes for ever.

stage()
{
	start "$python" -c "import concurrent.futures, hashlib
with concurrent.futures.ThreadPoolExecutor(3) as pool:
	pool.submit(hashlib.pbkdf2_hmac, 'sha256', b'a', b'b', 2**31 - 1).result()"
	await has_run "$pid"
	await_in futex_wait
	record
}

expect()
{
	verdict computing
	require python3
}
