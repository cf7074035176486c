// SPDX-License-Identifier: GPL-2.0
/*
 * soak SECONDS: sessions come and go on unruly targets, on a machine whose CPUs
 * come and go too. Each session is audited, unless it is killed first.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"
#include "lib/process.h"
#include "lib/scratch.h"

#define READERS 4
#define CGROUP "/soak"
#define ROOT_PROCS "/sys/fs/cgroup/cgroup.procs"
#define REPORT_PERIOD (60 * G_TIME_SPAN_SECOND)

#define pick(rand, array) \
	(array)[g_rand_int_range(rand, 0, G_N_ELEMENTS(array))]

/* Shared with the readers, which add to it atomically. */
struct tally {
	_Atomic u64 sessions;
	_Atomic u64 threads;
	_Atomic u64 samples;
	_Atomic u64 lost;
	u64 killed;
	u64 hotplugs;
};

struct soak {
	GRand *rand;
	struct tally *tally;
	pid_t steady; /* Its threads outlive every session. */
	pid_t unruly[4];
	pid_t readers[READERS];
	pid_t sampctl;
};

static struct audit *start_any_session(const struct soak *soak, GRand *rand)
{
	static const u32 rates[] = { 20, 100, 100, 1000, STACKSAMPLER_MAX_HZ };
	static const u32 stack_sizes[] = { 1024, 16384, 131072 };
	struct session_request request = {
		.tgids = { soak->steady, pick(rand, soak->unruly) },
		.nr_tgids = 2,
		.hz = pick(rand, rates),
		.stack_size = pick(rand, stack_sizes),
		.children = g_rand_boolean(rand),
	};

	/* Half of the sessions have targets that come and go. */
	switch (g_rand_int_range(rand, 0, 6)) {
	case 0:
		request.all = true;
		break;
	case 1:
		request.cgroup = CGROUP;
		break;
	case 2:
		request.name = "[ci][yn]*"; /* cycle, and inside. */
		break;
	}
	if (request.all || request.cgroup || request.name)
		request.nr_tgids = 0;
	/* Half of the buffers are as small as can be, and overflow. */
	if (g_rand_boolean(rand))
		request.buffer_size = MAX(4 * request.stack_size,
					  STACKSAMPLER_MIN_BUFFER_SIZE);
	return audit_start(&request);
}

static void disturb_session(const struct soak *soak, struct audit *audit,
			    GRand *rand)
{
	u32 ms = g_rand_int_range(rand, 0, 500);
	u32 tid = pick(rand, soak->unruly);
	struct word_address word = { tid, g_rand_int(rand) * UINT64_C(4) };

	switch (g_rand_int_range(rand, 0, 5)) {
	case 0:
		audit_control(audit, STACKSAMPLER_CMD_PAUSE);
		audit_run(audit, ms);
		audit_control(audit, STACKSAMPLER_CMD_RESUME);
		break;
	case 1:
		g_usleep(ms * G_TIME_SPAN_MILLISECOND);
		break;
	case 2:
		/* Either may be refused, as the process need not be a target. */
		session_watch(audit->transport, &word, 1, NULL);
		session_follow(audit->transport, &tid, 1, NULL);
		break;
	case 3:
		g_assert_true(session_shed(audit->transport, g_rand_boolean(rand),
					   g_rand_int_range(rand, 1, 50), NULL));
		break;
	}
}

static void read_one_session(const struct soak *soak, u32 seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	struct audit *audit __destroy(audit) = start_any_session(soak, rand);

	for (int n = g_rand_int_range(rand, 1, 8); n > 0; n--) {
		disturb_session(soak, audit, rand);
		audit_run(audit, g_rand_int_range(rand, 200, 1000));
	}
	audit_finish(audit);
	audit_all_threads(audit, soak->steady);

	soak->tally->sessions++;
	soak->tally->threads += g_hash_table_size(audit->accounts);
	soak->tally->lost += audit_total(audit, STACKSAMPLER_STATE_LOST);
	for (u32 state = 0; state < STACKSAMPLER_STATE_LOST; state++)
		soak->tally->samples += audit_total(audit, state);
}

/* Whether @pid has ended, which it may do only by success or by our SIGKILL. */
static bool reap(pid_t pid, int options)
{
	int status;

	if (!waitpid(pid, &status, options))
		return false;
	if (status && status != SIGKILL)
		errx(EXIT_FAILURE, "reader %d failed with status %#x", pid,
		     status);
	return true;
}

static void replace_readers(struct soak *soak)
{
	for (int i = 0; i < READERS; i++) {
		u32 seed;

		if (soak->readers[i] && !reap(soak->readers[i], WNOHANG))
			continue;
		seed = g_rand_int(soak->rand);
		soak->readers[i] = fork();
		if (soak->readers[i] < 0)
			err(EXIT_FAILURE, "fork");
		if (!soak->readers[i]) {
			read_one_session(soak, seed);
			_exit(EXIT_SUCCESS);
		}
	}
	if (!soak->sampctl || reap(soak->sampctl, WNOHANG))
		soak->sampctl =
			spawn("sampctl start --tgid %d --children -d 5 -o %s >/dev/null 2>>%s",
			      pick(soak->rand, soak->unruly),
			      scratch_path("sampctl.data"), "$SHARED/soak.log");
}

static void make_trouble(struct soak *soak)
{
	pid_t target = pick(soak->rand, soak->unruly);

	switch (g_rand_int_range(soak->rand, 0, 40)) {
	case 0 ... 2:
		kill(pick(soak->rand, soak->readers), SIGKILL);
		soak->tally->killed++;
		break;
	case 3:
		kill(soak->sampctl, SIGKILL);
		soak->tally->killed++;
		break;
	case 4 ... 7:
		kill(target, SIGSTOP);
		g_usleep(g_rand_int_range(soak->rand, 0, 100000));
		kill(target, SIGCONT);
		break;
	case 8:
		soak->tally->hotplugs += set_cpu_online(1, false);
		g_usleep(g_rand_int_range(soak->rand, 0, 500000));
		if (!set_cpu_online(1, true))
			err(EXIT_FAILURE, "CPU 1 stays offline");
		break;
	}
}

static void report(const struct tally *tally, s64 elapsed)
{
	printf("%5" PRId64 " s: %" PRIu64 " sessions audited, %" PRIu64
	       " threads, %" PRIu64 " samples, %" PRIu64 " lost; %" PRIu64
	       " readers killed, %" PRIu64 " CPU unplugs\n",
	       elapsed / G_TIME_SPAN_SECOND, tally->sessions, tally->threads,
	       tally->samples, tally->lost, tally->killed, tally->hotplugs);
	fflush(stdout);
}

static void start_targets(struct soak *soak)
{
	soak->steady = spawn_workload(
		"kmod/sampling/workloads/cycle 4 asleep 20000 busy 200");
	mkdir("/sys/fs/cgroup" CGROUP, 0755);
	if (finish(spawn("sh -c 'echo %d >/sys/fs/cgroup" CGROUP "/cgroup.procs'",
			 soak->steady),
		   0))
		errx(EXIT_FAILURE, "cannot make a cgroup");
	spawn_workload("machine/workloads/drifters %d",
		       g_rand_int_range(soak->rand, 0, 1000));
	spawn_workload("machine/workloads/drifters %d /sys/fs/cgroup" CGROUP
		       "/cgroup.procs " ROOT_PROCS,
		       g_rand_int_range(soak->rand, 0, 1000));
	soak->unruly[0] = spawn_workload("kmod/faults/workloads/storm %d",
					 g_rand_int_range(soak->rand, 0, 1000));
	soak->unruly[1] = spawn_workload("kmod/faults/workloads/storm %d 700",
					 g_rand_int_range(soak->rand, 0, 1000));
	soak->unruly[2] =
		spawn("nice stress-ng --quiet --timeout 0 --seed %u --temp-path %s --futex 1 --mmap 1 --mmap-bytes 4m --pipe 1 --vfork 1 --sigsegv 1",
		      g_rand_int(soak->rand), scratch_path(""));
	if (!load_warehouse())
		err(EXIT_FAILURE, "warehouse.ko does not load");
	soak->unruly[3] = spawn_workload("kmod/warehouse/workloads/turnover %d",
					 g_rand_int_range(soak->rand, 0, 1000));
}

int main(int argc, char **argv)
{
	struct soak soak = { .rand = seeded_random() };
	s64 start, elapsed = 0, reported = 0;

	if (argc != 2 || atoi(argv[1]) <= 0)
		errx(2, "usage: soak SECONDS");
	soak.tally = mmap(NULL, sizeof(*soak.tally), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	start_targets(&soak);

	start = g_get_monotonic_time();
	while (elapsed < atoi(argv[1]) * G_TIME_SPAN_SECOND) {
		replace_readers(&soak);
		make_trouble(&soak);
		g_usleep(250 * G_TIME_SPAN_MILLISECOND);
		elapsed = g_get_monotonic_time() - start;
		if (elapsed - reported >= REPORT_PERIOD) {
			report(soak.tally, elapsed);
			reported = elapsed;
		}
	}

	for (int i = 0; i < READERS; i++)
		reap(soak.readers[i], 0);
	reap(soak.sampctl, 0);
	report(soak.tally, g_get_monotonic_time() - start);
	if (!soak.tally->samples)
		errx(EXIT_FAILURE, "no session was audited");
	if (!unload_module())
		err(EXIT_FAILURE, "the module does not unload");
	return EXIT_SUCCESS;
}
