# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A program computes and exits. Its "doorman" polls a listening socket all along,
# and is woken only by the exit.

stage()
{
	record_command "$workloads/crew" exit
}

expect()
{
	verdict computing
	require add_up_totals
	forbid doorman 'woken by' "$ALARM"
}
