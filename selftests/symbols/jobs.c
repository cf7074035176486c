// SPDX-License-Identifier: GPL-2.0
/* Jobs that block for ever hold up neither the waiter nor the other jobs. */
#include "lib/harness.h"
#include "util/job.h"

struct errand {
	struct job job;
	u64 resource;
	int fd; /* It reads a byte from this, unless it is -1. */
	bool refused;
};

static void run_errand(struct job *job)
{
	struct errand *errand = container_of(job, struct errand, job);
	char byte;

	errand->refused = !job_needs(job, errand->resource);
	if (!errand->refused && errand->fd >= 0)
		g_assert_cmpint(read(errand->fd, &byte, 1), >=, 0);
}

static struct errand *errand_create(u64 resource, int fd)
{
	struct errand *errand = g_atomic_rc_box_new0(struct errand);

	*errand = (struct errand){ { .run = run_errand }, resource, fd, false };
	return errand;
}

enum outcome_of_errand {
	RAN,
	REFUSED,
	GIVEN_UP
};

static enum outcome_of_errand try_errand(u64 resource, int fd)
{
	struct errand *errand = errand_create(resource, fd);
	enum outcome_of_errand outcome = GIVEN_UP;

	if (job_wait(&errand->job))
		outcome = errand->refused ? REFUSED : RAN;
	job_put(&errand->job);
	return outcome;
}

static void release_all(int fd)
{
	close(fd);
	while (jobs_running())
		g_usleep(1000);
}

/* At a second for each, the harness would end this test. */
TEST(healthy_jobs_run_among_hundreds_that_block)
{
	int never[2];

	ASSERT_EQ(0, pipe(never));
	for (int i = 0; i < 400; i++) {
		ASSERT_EQ(GIVEN_UP, try_errand(JOB_PROCESS_LOCKS, never[0]));
		ASSERT_EQ(RAN, try_errand(JOB_PROCESS_LOCKS, -1));
	}
	release_all(never[1]);
}

TEST(a_job_overtakes_those_that_nobody_waits_for)
{
	int never[2];

	ASSERT_EQ(0, pipe(never));
	for (int i = 0; i < 1000; i++) {
		struct errand *errand =
			errand_create(JOB_PROCESS_LOCKS, never[0]);

		job_start(&errand->job);
		job_put(&errand->job);
	}
	EXPECT_EQ(RAN, try_errand(1, -1));
	release_all(never[1]);
}

TEST(a_hung_file_system_gets_few_threads_until_it_recovers)
{
	int never[2];

	ASSERT_EQ(0, pipe(never));
	for (int i = 0; i < 100; i++)
		ASSERT_EQ(i < 8 ? GIVEN_UP : REFUSED, try_errand(1, never[0]));
	EXPECT_EQ(RAN, try_errand(2, -1));
	release_all(never[1]);
	EXPECT_EQ(RAN, try_errand(1, -1));
}

TEST_HARNESS_MAIN
