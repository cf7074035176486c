// SPDX-License-Identifier: GPL-2.0
/* The test captures its own stack, until a session would keep no more values. */
#include <ucontext.h>

#include "lib/harness.h"
#include "profile/arguments.h"
#include "util/clock.h"
#include "values/values.h"

#define STACK_SIZE (64 << 10)

/* AddressSanitizer would object to the copy of its red zones. */
#define PLAIN_FRAME __attribute__((noipa, no_sanitize_address))

FIXTURE(session)
{
	struct profile *profile;
	struct dictionary *dict;
	struct frame_builder *builder;
	struct tracker *tracker;
	struct user_resolver *user;
	struct values *values;
	struct run_record run;
	const u8 *stack_top;
};

typedef FIXTURE_DATA(session) session_t;

FIXTURE_SETUP(session)
{
	self->profile = profile_create();
	self->dict = dictionary_create(&self->profile->sink);
	self->builder =
		frame_builder_create(&(struct symbol_options){ .values = true },
				     self->dict, NULL);
	self->tracker = tracker_create(false);
	self->user = user_resolver_create(self->builder, self->tracker, NULL);
	self->values = values_create(self->dict, self->user, 1 << 20);
}

FIXTURE_TEARDOWN(session)
{
	values_destroy(self->values);
	user_resolver_destroy(self->user);
	tracker_destroy(self->tracker);
	frame_builder_destroy(self->builder);
	dictionary_destroy(self->dict);
	profile_destroy(self->profile);
}

static PLAIN_FRAME void capture_self(session_t *self)
{
	static u8 stack[STACK_SIZE];
	static ucontext_t context;
	const greg_t *r = context.uc_mcontext.gregs;
	size_t size = 0;

	getcontext(&context);
	for (const volatile u8 *at = (u8 *)r[REG_RSP];
	     at < self->stack_top && size < STACK_SIZE; at++)
		stack[size++] = *at;
	values_take(self->values,
		    &(struct user_capture){ getpid(), getpid(), now_ns(),
					    .regs = (u64[]){ [3] = r[REG_RBX],
							     [6] = r[REG_RBP],
							     r[REG_RSP],
							     [12] = r[REG_R12],
							     r[REG_R13],
							     r[REG_R14],
							     r[REG_R15],
							     r[REG_RIP] },
					    .nr_regs = arch_x86_64.nr_regs,
					    .stack = stack, .stack_size = size },
		    2 * NSEC_PER_SEC, &self->run);
}

static PLAIN_FRAME void descend(session_t *self, long number, int depth)
{
	if (depth)
		descend(self, number, depth - 1);
	else
		capture_self(self);
	asm volatile("" : : "r"(number));
}

/* How many frames of the last capture have @number as their "number". */
static int count_frames(session_t *self, long number)
{
	const struct profile *p = self->profile;
	g_autofree char *text = g_strdup_printf("%ld", number);
	int count = 0;

	for (u32 id = self->run.values; id; id = profile_values(p, id)->outer) {
		for_each_argument(p, at, profile_values(p, id)->arguments)
			count +=
				g_str_equal(profile_string(p, profile_argument(p, at)
								      ->name),
					    "number") &&
				g_str_equal(profile_string(p, profile_argument(p, at)
								      ->text),
					    text);
	}
	return count;
}

static bool has_note(const struct profile *p, const char *words)
{
	for (u32 i = 0; i < p->notes->len; i++) {
		u32 text = g_array_index(p->notes, struct note_record, i).text;

		if (strstr(profile_string(p, text), words))
			return true;
	}
	return false;
}

TEST_F(session, repeated_values_are_free_and_new_ones_reach_the_limit)
{
	const char *note = "reached their limit of 1M after 2.0 s";
	long number = 0;
	u32 stack;

	self->stack_top = __builtin_frame_address(0);
	for (int i = 0; i < 5000; i++)
		descend(self, i % 10, 0);
	for (; !has_note(self->profile, note); number++) {
		descend(self, number, 0);
		ASSERT_EQ(1, count_frames(self, number));
		ASSERT_GT(100000, number);
	}
	EXPECT_LT(1000, number);

	stack = self->profile->stacks->len;
	number = self->profile->arguments->len;
	descend(self, 5, 0);
	EXPECT_EQ(0, self->run.values);
	EXPECT_LE(stack, self->run.user_stack);
	EXPECT_EQ(number, self->profile->arguments->len);
}

TEST_F(session, a_deep_stack_has_values_for_its_inner_frames)
{
	self->stack_top = __builtin_frame_address(0);
	descend(self, -42, 99);
	EXPECT_EQ(100, count_frames(self, -42));
	EXPECT_FALSE(has_note(self->profile, "innermost"));
	descend(self, -42, 300);
	EXPECT_EQ(MAX_VALUE_FRAMES - 1, count_frames(self, -42));
	EXPECT_TRUE(has_note(self->profile, "innermost 128 frames"));
}

TEST_HARNESS_MAIN
