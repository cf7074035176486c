# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# OpenSSL's test server has no clients.

stage()
{
	mkfifo keys
	start openssl s_server -nocert -accept 127.0.0.1:4433 <>keys >output
	await grep -q ACCEPT output
	await_quiet
	record
}

expect()
{
	healthy idle
}
