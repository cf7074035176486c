// SPDX-License-Identifier: GPL-2.0
/*
 * storm SEED [EXEC-MILLISECONDS]
 *
 * Threads and processes are born, renamed, signalled, stopped and ended without
 * pause. The main thread, "calm", only sleeps. With a second argument, a worker
 * executes the program anew that often, which kills the rest.
 */
#include <sys/mman.h>
#include <sys/wait.h>

#include "workload.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long exec_period_ms;

static void *live_briefly(void *ns)
{
	pthread_mutex_lock(&lock);
	sleep_for((long)ns / 4);
	pthread_mutex_unlock(&lock);
	prctl(PR_SET_NAME, "renamed");
	spin_for((long)ns / 4);
	sleep_for((long)ns / 2);
	return NULL;
}

static void *exec_true(void *unused)
{
	execl("/bin/true", "true", NULL);
	return unused;
}

static void *exec_from_worker(void *unused)
{
	spawn("execing", exec_true, unused);
	park();
}

static void *outlive_leader(void *ns)
{
	spawn("orphan", live_briefly, ns);
	pthread_exit(NULL);
}

static void churn_threads(void *ns)
{
	pthread_t threads[8];

	for (size_t i = 0; i < COUNT_OF(threads); i++) {
		/* The kernel refuses while another thread is in exec. */
		while (pthread_create(&threads[i], NULL, live_briefly, ns))
			sched_yield();
	}
	pthread_kill(threads[0], SIGUSR1);
	for (size_t i = 0; i < COUNT_OF(threads); i++)
		pthread_join(threads[i], NULL);
}

static void churn_memory(void *unused __attribute__((unused)))
{
	munmap(mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE | PROT_EXEC,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
	       1 << 20);
}

static void churn_process(void *ns)
{
	static void *(*const lives[])(void *) = {
		live_briefly,
		exec_true,
		exec_from_worker,
		outlive_leader,
	};
	static const int signals[] = { 0, 0, SIGSTOP, SIGKILL };
	void *(*life)(void *) = lives[(long)ns % COUNT_OF(lives)];
	pid_t pid = fork();

	must(pid >= 0);
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		/* Another thread may have held this lock at the fork. */
		pthread_mutex_init(&lock, NULL);
		life(ns);
		_exit(EXIT_SUCCESS);
	}
	kill(pid, signals[(long)ns / COUNT_OF(lives) % COUNT_OF(signals)]);
	sleep_for((long)ns);
	kill(pid, SIGCONT);
	waitpid(pid, NULL, 0);
}

FRAME void *churn(void *first_seed)
{
	static void (*const acts[])(void *) = {
		churn_threads,
		churn_threads,
		churn_memory,
		churn_process,
	};
	unsigned int seed = (long)first_seed;

	for (;;) {
		void *ns = (void *)(long)(rand_r(&seed) % (4 * MSEC));

		acts[rand_r(&seed) % COUNT_OF(acts)](ns);
	}
	return NULL;
}

static void *exec_anew(void *argv)
{
	sleep_for(exec_period_ms * MSEC);
	/* The new program would say "ready" again to a pipe that nobody reads. */
	must(freopen("/dev/null", "w", stdout));
	execv(*(char **)argv, argv);
	err(EXIT_FAILURE, "execv");
}

static void ignore(int number __attribute__((unused)))
{
}

int main(int argc, char **argv)
{
	long seed = number_arg(argc, argv, 1);

	signal(SIGUSR1, ignore);
	prctl(PR_SET_NAME, "calm");
	for (long i = 0; i < 3; i++)
		spawn("churn", churn, (void *)(seed * 3 + i));
	ready();
	if (argc > 2) {
		exec_period_ms = number_arg(argc, argv, 2);
		spawn("execing", exec_anew, argv);
	}
	park();
}
