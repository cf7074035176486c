# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Three typists await room in a queue that no thread takes from.

stage()
{
	start_ready "$built/office" no_consumer
	await_in futex_wait 3 typist
	record
}

expect()
{
	verdict waiting unknown
	require typist drop_letter
}
