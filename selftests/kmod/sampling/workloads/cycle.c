// SPDX-License-Identifier: GPL-2.0
/*
 * cycle THREADS {busy|asleep} MICROSECONDS [{busy|asleep} MICROSECONDS]...
 *
 * Each thread goes round up to four phases, each in a function of its own.
 * Deadlines are absolute, so the cycle never drifts against the sampler's. But a
 * "burst" is busy, and a "nap" asleep, for its whole length from when it begins.
 * SIGUSR1 ends it, with a JSON object for each phase: the share that it had
 * since the start, or since SIGUSR2.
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
	bool relative;
	long long length;
	_Atomic long long spent;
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
		long long now = now_ns();
		long long deadline = now / cycle_length * cycle_length;

		for (int i = 0; i < nr_phases; i++) {
			long long start = now;

			deadline = (phases[i].relative ? now : deadline) +
				   phases[i].length;
			phases[i].spend(phases[i].busy, deadline);
			now = now_ns();
			phases[i].spent += now - start;
		}
	}
	return unused;
}

static void forget_shares(int signal)
{
	(void)signal;
	for (int i = 0; i < nr_phases; i++)
		phases[i].spent = 0;
}

static void tell_shares(int signal)
{
	long long total = 0;

	(void)signal;
	for (int i = 0; i < nr_phases; i++)
		total += phases[i].spent;
	for (int i = 0; i < nr_phases; i++)
		dprintf(STDERR_FILENO, "{\"share\":%f}\n",
			(double)phases[i].spent / (double)total);
	_exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	long threads = number_arg(argc, argv, 1);

	nr_phases = MIN((argc - 2) / 2, (int)COUNT_OF(phases));
	for (int i = 0; i < nr_phases; i++) {
		const char *kind = argv[2 + 2 * i];

		phases[i].busy = !strcmp(kind, "busy") || !strcmp(kind, "burst");
		phases[i].relative = !strcmp(kind, "burst") ||
				     !strcmp(kind, "nap");
		phases[i].length = number_arg(argc, argv, 3 + 2 * i) * USEC;
		cycle_length += phases[i].length;
	}
	if (!cycle_length)
		errx(2, "the cycle is empty");

	signal(SIGUSR1, tell_shares);
	signal(SIGUSR2, forget_shares);
	prctl(PR_SET_TIMERSLACK, 1);
	while (--threads > 0)
		spawn("cycle", go_round, NULL);
	ready();
	go_round(NULL);
}
