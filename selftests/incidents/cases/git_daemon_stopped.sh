# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# git clones from a daemon that is stopped.

stage()
{
	start_party pricer serve 127.0.0.1 9418
	blame pricer
	stop "$pid"
	start git clone -q git://127.0.0.1/shop
	await has_unread_request 9418
	await_quiet
	record
}

expect()
{
	verdict waiting
	require git "$culprit" stopped
}
