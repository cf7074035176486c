// SPDX-License-Identifier: GPL-2.0
/*
 * cycle THREADS {busy|asleep} MICROSECONDS [{busy|asleep} MICROSECONDS]...
 *
 * Each thread goes round up to four phases, each in a function of its own.
 * Deadlines are absolute, so the cycle never drifts against the sampler's.
 */
#include <sys/param.h>

#include "workload.h"

#define DEFINE_PHASE(name)                                    \
	static FRAME void name(bool busy, long long deadline) \
	{                                                     \
		if (busy)                                     \
			spin_until(deadline);                 \
		else                                          \
			sleep_until(deadline);                \
	}

DEFINE_PHASE(phase_a)
DEFINE_PHASE(phase_b)
DEFINE_PHASE(phase_c)
DEFINE_PHASE(phase_d)

static struct phase {
	void (*spend)(bool busy, long long deadline);
	bool busy;
	long long length;
} phases[] = {
	{ .spend = phase_a },
	{ .spend = phase_b },
	{ .spend = phase_c },
	{ .spend = phase_d },
};

static int nr_phases;
static long long cycle_length;

static FRAME void *go_round(void *unused)
{
	for (;;) {
		/* Cycles that passed while it was off the CPU are left out. */
		long long deadline = now_ns() / cycle_length * cycle_length;

		for (int i = 0; i < nr_phases; i++) {
			deadline += phases[i].length;
			phases[i].spend(phases[i].busy, deadline);
		}
	}
	return unused;
}

int main(int argc, char **argv)
{
	long threads = number_arg(argc, argv, 1);

	nr_phases = MIN((argc - 2) / 2, (int)COUNT_OF(phases));
	for (int i = 0; i < nr_phases; i++) {
		phases[i].busy = !strcmp(argv[2 + 2 * i], "busy");
		phases[i].length = number_arg(argc, argv, 3 + 2 * i) * USEC;
		cycle_length += phases[i].length;
	}
	if (!cycle_length)
		errx(2, "the cycle is empty");

	prctl(PR_SET_TIMERSLACK, 1);
	while (--threads > 0)
		spawn("cycle", go_round, NULL);
	ready();
	go_round(NULL);
}
