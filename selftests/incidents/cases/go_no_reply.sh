# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# One goroutine of an idle server awaits a server that is stopped.

stage()
{
	start_party pricer serve 127.0.0.1 7000
	blame pricer
	stop "$pid"
	start_ready "$built/kiosk" ask
	await has_unread_request 7000
	await_quiet
	record
}

expect()
{
	verdict waiting unknown
	require 7000 "$culprit"
}
