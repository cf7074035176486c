// SPDX-License-Identifier: GPL-2.0
/* Is gone after 200 ms, and its mappings with it. */
#include "workload.h"

static FRAME void nap(void)
{
	sleep_for(200 * MSEC);
}

int main(void)
{
	outrank_sampler();
	nap();
}
