// SPDX-License-Identifier: GPL-2.0
/* named NAME...: a thread of each name, half of its time busy. */
#include "workload.h"

static FRAME void *work(void *unused)
{
	for (;;) {
		spin_for(5 * MSEC);
		sleep_for(5 * MSEC);
	}
	return unused;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		spawn(argv[i], work, NULL);
	ready();
	park();
}
