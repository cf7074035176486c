// SPDX-License-Identifier: GPL-2.0
/* Takes all the CPU time that it can get, at little cost to an emulator. */
#include "workload.h"

int main(void)
{
	for (;;)
		spin_for(SEC);
}
