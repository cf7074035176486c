# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An HTTP server in Go has no clients.

stage()
{
	start_ready "$built/kiosk" serve
	await_quiet
	record
}

expect()
{
	healthy idle
}
