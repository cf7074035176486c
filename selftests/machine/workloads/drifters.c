// SPDX-License-Identifier: GPL-2.0
/*
 * drifters SEED [FILE FILE]: processes that run, nap, start threads and die, and all
 * the while go in and out of a session's targets. They do so by the names "inside" and
 * "outside" or, given two cgroup.procs files, by moving themselves and each other.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "workload.h"

#define PROCESSES 4
#define STEPS 60

static pid_t *pids;
static int procs[2] = { -1, -1 };
static unsigned int seed;

static void *nap(void *unused)
{
	sleep_for(5 * MSEC);
	return unused;
}

static void move(int side)
{
	pid_t who = rand_r(&seed) % 2 ? getpid() :
					pids[rand_r(&seed) % PROCESSES];

	if (procs[0] < 0)
		prctl(PR_SET_NAME, side ? "outside" : "inside");
	else /* The other one may have died. */
		dprintf(procs[side], "%d", who);
}

static void *drift(void *unused)
{
	for (int step = 0; step < STEPS; step++) {
		int choice = rand_r(&seed) % 8;

		if (choice < 3)
			move(rand_r(&seed) % 2);
		else if (choice < 5)
			spin_for(rand_r(&seed) % 3000 * USEC);
		else if (choice < 7)
			sleep_for(rand_r(&seed) % 30000 * USEC);
		else
			pthread_detach(spawn("napper", nap, NULL));
	}
	return unused;
}

int main(int argc, char **argv)
{
	seed = number_arg(argc, argv, 1);
	for (int side = 0; argc == 4 && side < 2; side++) {
		procs[side] = open(argv[2 + side], O_WRONLY);
		must(procs[side] >= 0);
	}
	pids = mmap(NULL, PROCESSES * sizeof(*pids), PROT_READ | PROT_WRITE,
		    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	must(pids != MAP_FAILED);
	ready();
	for (unsigned int n = 0;; n++, seed++) {
		if (n >= PROCESSES)
			wait(NULL);
		pids[n % PROCESSES] = spawn_process("outside", drift, NULL);
	}
}
