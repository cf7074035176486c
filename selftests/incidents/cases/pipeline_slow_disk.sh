# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# In "cat | tr | dd", only the last stage touches the slow disk.

stage()
{
	null_disk 20
	start sh -c 'cat /dev/zero | tr a b | dd of=/dev/nullb0 bs=4k iflag=fullblock oflag=direct'
	await_in pipe_write 1 cat
	pid=$(pgrep -nx cat) record
}

expect()
{
	verdict waiting
	require cat pipe '\bdd/' nullb0
}
