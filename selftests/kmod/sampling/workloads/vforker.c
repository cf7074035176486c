// SPDX-License-Identifier: GPL-2.0
/* Waits uninterruptibly for a vfork() child that neither execs nor exits. */
#include "workload.h"

static FRAME void wait_for_child(void)
{
	if (vfork())
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	ready();
	park();
}

int main(void)
{
	wait_for_child();
}
