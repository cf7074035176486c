# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# subprocess.run() with a timeout polls for a child that nobody will ever write to.

stage()
{
	mkfifo orders
	start "$python" -c "import subprocess
subprocess.run(['cat', 'orders'], timeout=1000)"
	await_in 'fifo_open|wait_for_partner' 1 cat
	blame cat "$(pgrep -nx cat)"
	record
}

expect()
{
	verdict waiting
	require python3 "$culprit"
}
