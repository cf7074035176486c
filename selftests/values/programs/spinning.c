// SPDX-License-Identifier: GPL-2.0
/*
 * Calls small functions for ever, so that samples fall on every instruction of their
 * prologues and epilogues. An argument named is_N is always N, while each stack slot
 * and register keeps changing hands.
 */
#include <stdio.h>

#define CALLED __attribute__((noinline))

static volatile long numbers[32];
static volatile long sink;

CALLED long leaf(long is_1, int is_2)
{
	return is_1 * is_2 + sink;
}

CALLED void pushed(long is_3, long is_4, long is_5, long is_6, long is_7,
		   long is_8, long is_9, long is_10, long is_11, long is_12)
{
	sink = leaf(numbers[1], numbers[2]);
	sink = is_3 + is_4 + is_5 + is_6 + is_7 + is_8 + is_9 + is_10 + is_11 +
	       is_12;
}

/* It has more than the registers can keep, and moves SP to make its call. */
CALLED void spilling(long is_13, long is_14, long is_15, long is_16, long is_17,
		     long is_18)
{
	long other = numbers[0], another = numbers[31];

	pushed(numbers[3], numbers[4], numbers[5], numbers[6], numbers[7],
	       numbers[8], numbers[9], numbers[10], numbers[11], numbers[12]);
	sink = other;
	sink = another;
	sink = is_13;
	sink = is_14;
	sink = is_15;
	sink = is_16;
	sink = is_17;
	sink = is_18;
}

CALLED void saving(int is_19, long is_20)
{
	sink = leaf(numbers[1], numbers[2]);
	sink = is_19;
	sink = is_20;
}

CALLED void forgetful(long is_21, long is_22)
{
	sink = is_21 + is_22;
	saving(numbers[19], numbers[20]);
	sink = 0;
}

CALLED void turn(long is_22, long is_23)
{
	spilling(numbers[13], numbers[14], numbers[15], numbers[16],
		 numbers[17], numbers[18]);
	saving(numbers[19], numbers[20]);
	forgetful(21, is_22);
	sink = is_22 + is_23;
}

int main(void)
{
	for (int i = 0; i < 32; i++)
		numbers[i] = i;
	puts("ready");
	fflush(stdout);
	for (;;)
		turn(numbers[22], numbers[23]);
}
