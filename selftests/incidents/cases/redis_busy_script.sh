# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# redis-cli awaits a script that loops in the server.

stage()
{
	start_redis --busy-reply-threshold 1000000
	blame redis-server
	start redis-cli eval 'while true do end' 0
	await has_run "$(pgrep -x redis-server)"
	record
}

expect()
{
	verdict waiting
	require redis-cli "$REPLY" "$culprit" 'running|comput'
}
