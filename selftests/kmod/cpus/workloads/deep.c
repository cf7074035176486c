// SPDX-License-Identifier: GPL-2.0
/* Computes below a megabyte of stack. */
#include "workload.h"

int main(void)
{
	char ballast[1 << 20];

	explicit_bzero(ballast, sizeof(ballast));
	ready();
	for (;;)
		spin_for(SEC);
}
