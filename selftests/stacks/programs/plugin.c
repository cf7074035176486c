// SPDX-License-Identifier: GPL-2.0
/* Built twice, with two NAMEs of one length, so that all addresses agree. */
#include <unistd.h>

void run(unsigned int microseconds);

static __attribute__((noipa)) void NAME(unsigned int microseconds)
{
	usleep(microseconds);
}

void run(unsigned int microseconds)
{
	NAME(microseconds);
}
