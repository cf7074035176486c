// SPDX-License-Identifier: GPL-2.0
/* Finding a thread by an address in its C library's thread descriptor. */
#include <pthread.h>
#include <stdio.h>

#include "collect/stage.h"
#include "collect/thread_table.h"
#include "lib/harness.h"

#define STACK_SPACING ((8ULL << 20) + 4096)
#define FIRST_POINTER 0x7f12fff006c0ULL

FIXTURE(table)
{
	struct stage stage;
	struct thread_table *threads;
};

FIXTURE_SETUP(table)
{
	stage_init(&self->stage);
	self->threads = thread_table_create(self->stage.dict,
					    &self->stage.profile->sink);
}

FIXTURE_TEARDOWN(table)
{
	thread_table_destroy(self->threads);
	stage_deinit(&self->stage);
}

static struct live_thread *add(FIXTURE_DATA(table) * self, u64 thread,
			       u64 pointer, u64 birth_tick, bool arm64)
{
	struct live_thread *live = thread_table_get(self->threads, thread);
	struct event event = stage_event(thread, birth_tick);

	event.birth_tick = birth_tick;
	event.thread_pointer = pointer;
	event.nr_regs = arm64 ? STACKSAMPLER_MAX_REGS : 17;
	thread_table_identify(self->threads, live, &event);
	return live;
}

static u64 find(FIXTURE_DATA(table) * self, u64 address, u64 tick)
{
	const struct live_thread *live =
		thread_table_find_descriptor(self->threads, STAGE_TGID, address,
					     tick);

	return live ? live->key : 0;
}

/* The C library's own layout is what is decoded. */
TEST_F(table, the_owner_of_a_real_stream)
{
	const struct {
		int lock, count;
		u64 owner;
	} *lock = (void *)stderr->_lock;

	add(self, 1, (u64)__builtin_thread_pointer(), 0, false);
	add(self, 2, (u64)__builtin_thread_pointer() - STACK_SPACING, 0, false);
	flockfile(stderr);
	EXPECT_EQ(1, find(self, lock->owner, 0));
	funlockfile(stderr);
	EXPECT_EQ(0, find(self, lock->owner, 0));
	EXPECT_EQ(1, find(self, pthread_self(), 0));
}

/* These threads cross a boundary of 4 GiB, and then cover several more. */
TEST_F(table, any_address_in_any_descriptor)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (u64 i = 1; i <= 2000; i++)
		add(self, i, FIRST_POINTER + i * STACK_SPACING, 0, i % 2);
	for (u64 i = 1; i <= 2000; i++) {
		u64 pointer = FIRST_POINTER + i * STACK_SPACING;
		s64 offset = g_rand_int_range(rand, 1, 2400);
		s64 inward = i % 2 ? -offset : offset;

		ASSERT_EQ(i, find(self, pointer + inward, 0));
		ASSERT_EQ(0, find(self, pointer - inward, 0));
	}
}

TEST_F(table, two_that_match_name_nobody)
{
	add(self, 1, FIRST_POINTER, 0, false);
	add(self, 2, FIRST_POINTER + (1ULL << 32), 0, false);
	EXPECT_EQ(0, find(self, FIRST_POINTER, 0));
}

TEST_F(table, a_descriptor_is_reused)
{
	struct live_thread *first = add(self, 1, FIRST_POINTER, 0, false);

	first->end_tick = 5;
	thread_table_exit(self->threads, first, first->end_tick);
	add(self, 2, FIRST_POINTER, 7, false);
	EXPECT_EQ(1, find(self, FIRST_POINTER, 4));
	EXPECT_EQ(0, find(self, FIRST_POINTER, 5));
	EXPECT_EQ(2, find(self, FIRST_POINTER, 7));
	thread_table_forget_exited(self->threads);
	EXPECT_EQ(0, find(self, FIRST_POINTER, 4));
}

TEST_F(table, exec_moves_a_descriptor)
{
	add(self, 1, FIRST_POINTER, 0, false);
	add(self, 1, FIRST_POINTER + STACK_SPACING, 0, false);
	EXPECT_EQ(0, find(self, FIRST_POINTER, 0));
	EXPECT_EQ(1, find(self, FIRST_POINTER + STACK_SPACING, 0));
}

TEST_HARNESS_MAIN
