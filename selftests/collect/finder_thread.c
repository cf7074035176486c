// SPDX-License-Identifier: GPL-2.0
/* The thread of the finders, with finders that take two passes or never return. */
#include "collect/finder_thread.h"

#include <semaphore.h>

#include "lib/harness.h"

#define HOUR_NS (3600 * NSEC_PER_SEC)

static sem_t entered, released;
static u32 nr_readings;

static void *take_reading(void)
{
	return GUINT_TO_POINTER(++nr_readings);
}

static void drop_reading(void *reading G_GNUC_UNUSED)
{
}

static const struct reading_type counter = { take_reading, drop_reading };

/* Its fact's value is the number of the reading that it was given. */
static void read_once(struct search *search)
{
	u64 value = GPOINTER_TO_UINT(search_reading(search, &counter));

	search_add(search, &(struct finder_fact){ FACT_OBJECT, .value = value });
}

static void read_again_in_an_hour(struct search *search)
{
	read_once(search);
	if (!search->pass)
		search_again(search, HOUR_NS);
}

static void hang(struct search *search G_GNUC_UNUSED)
{
	sem_post(&entered);
	sem_wait(&released);
}

static void add_request(GQueue *requests, void (*find)(struct search *search))
{
	struct finder_request *request = g_new0(struct finder_request, 1);
	struct inquiry *inquiry = inquiry_create(&(struct question){});

	g_ptr_array_add(inquiry->searches,
			search_create(&inquiry->question, find, inquiry->facts));
	request->inquiry = inquiry;
	g_queue_push_tail(requests, request);
}

static void ask(struct finder_thread *thread, void (*find)(struct search *search))
{
	GQueue requests = G_QUEUE_INIT;

	add_request(&requests, find);
	finder_thread_ask(thread, &requests);
}

/* The values of the next answer's facts, as digits. */
static u64 await_answer(struct finder_thread *thread)
{
	struct finder_request *request __destroy(finder_request) = NULL;
	u64 digits = 0;

	while (!(request = finder_thread_answer(thread)))
		usleep(1000);
	for (u32 i = 0; i < request->inquiry->facts->len; i++)
		digits = digits * 10 +
			 ((struct finder_fact *)request->inquiry->facts->pdata[i])
				 ->value;
	return digits;
}

FIXTURE(finders)
{
	struct finder_thread *thread;
};

FIXTURE_SETUP(finders)
{
	sem_init(&entered, 0, 0);
	sem_init(&released, 0, 0);
	self->thread = finder_thread_create(NULL);
}

FIXTURE_TEARDOWN(finders)
{
	finder_thread_destroy(self->thread);
}

TEST_F(finders, questions_that_come_together_share_a_reading)
{
	GQueue requests = G_QUEUE_INIT;

	add_request(&requests, read_once);
	add_request(&requests, read_once);
	finder_thread_ask(self->thread, &requests);
	EXPECT_EQ(1, await_answer(self->thread));
	EXPECT_EQ(1, await_answer(self->thread));
	ask(self->thread, read_once);
	EXPECT_EQ(2, await_answer(self->thread));
}

TEST_F(finders, a_delay_holds_up_no_other_finder_nor_the_end)
{
	ask(self->thread, read_again_in_an_hour);
	while (!finder_thread_cost_ns(self->thread))
		usleep(1000);
	ask(self->thread, read_once);
	EXPECT_EQ(2, await_answer(self->thread));
	EXPECT_NULL(finder_thread_answer(self->thread));
	finder_thread_finish(self->thread);
	EXPECT_EQ(13, await_answer(self->thread));
}

/* If any of these calls waited for the finder, the test would time out. */
TEST_F(finders, one_that_hangs_holds_up_no_caller)
{
	ask(self->thread, hang);
	sem_wait(&entered);
	ask(self->thread, read_once);
	finder_thread_finish(self->thread);
	EXPECT_NULL(finder_thread_answer(self->thread));
	EXPECT_EQ(0, nr_readings);
}

TEST_F(finders, they_go_on_when_it_returns)
{
	ask(self->thread, hang);
	sem_wait(&entered);
	ask(self->thread, read_once);
	sem_post(&released);
	EXPECT_EQ(0, await_answer(self->thread));
	EXPECT_EQ(1, await_answer(self->thread));
}

TEST_HARNESS_MAIN
