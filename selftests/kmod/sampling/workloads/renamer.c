// SPDX-License-Identifier: GPL-2.0
/*
 * Takes the name of each function for as long as it is in it. Another thread
 * is renamed from outside, a second in, during a wait that never ends.
 */
#include "workload.h"

static void *doze(void *unused)
{
	(void)unused;
	park();
}

static FRAME void as_first(void)
{
	sleep_for(300 * MSEC);
}

static FRAME void as_second(void)
{
	spin_for(700 * MSEC);
}

static FRAME void as_third(void)
{
	sleep_for(500 * MSEC);
}

int main(void)
{
	pthread_t dozer = spawn("before", doze, NULL);

	outrank_sampler();
	prctl(PR_SET_NAME, "first");
	as_first();
	prctl(PR_SET_NAME, "second");
	as_second();
	must(!pthread_setname_np(dozer, "after"));
	prctl(PR_SET_NAME, "third");
	as_third();
}
