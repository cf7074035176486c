// SPDX-License-Identifier: GPL-2.0
/*
 * Every view of a random recording, under random filters, against a count of
 * its samples one by one.
 */
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "profile/names.h"
#include "profile/tally.h"

#define THREADS 4
#define TICKS 200
#define FUNCTIONS "abcde"
#define ROUNDS 6

/* A function is a letter, and a stack a word with its outermost frame first. */
struct sample {
	enum state state;
	char name;
	char stack[8];
};

struct question {
	int thread; /* An index, or -1. */
	char name;
	int state;
	int from;
	int to;
	char include;
	char exclude;
};

static struct sample samples[THREADS][TICKS];

static char random_function(GRand *r)
{
	return FUNCTIONS[g_rand_int_range(r, 0, strlen(FUNCTIONS))];
}

static u32 stack_of(struct builder *b, const char *letters)
{
	g_autoptr(GString) frames = g_string_new(NULL);

	/* Each function has two lines, by how deep it is. */
	for (int i = 0; letters[i]; i++)
		g_string_append_printf(frames, "%s%c:%d", i ? " " : "",
				       letters[i], letters[i] * 10 + i % 2);
	return builder_stack(b, frames->str);
}

static void write_thread(struct builder *b, GRand *r, int index)
{
	u32 thread = builder_thread(b, BUILDER_TGID + index, "x");
	int renamed = g_rand_int_range(r, 1, TICKS);

	for (int tick = 0; tick < TICKS;) {
		struct sample sample = { .state = g_rand_int_range(r, 0,
								   NR_STATES) };
		int count = g_rand_int_range(r, 1, 12);
		bool open = g_rand_boolean(r);

		count = MIN(count, TICKS - tick);
		for (int i = g_rand_int_range(r, 1, 7);
		     i-- && sample.state != STATE_LOST;)
			sample.stack[i] = random_function(r);
		builder_run(b, thread, sample.state, .count = count,
			    .flags = open ? RUN_OPEN : 0,
			    .user_stack = stack_of(b, sample.stack));
		if (open && tick + count < TICKS)
			builder_put(b, RECORD_CLOSE, .close = { thread, count });
		for (; count--; tick++) {
			sample.name = tick < renamed ? 'x' : 'y';
			samples[index][tick] = sample;
		}
	}
	builder_put(b, RECORD_RENAME,
		    .rename = { thread, builder_string(b, "y"), renamed });
}

static void write_recording(GRand *r)
{
	struct builder *b = builder_open(RECORDING);

	for (int i = 0; i < THREADS; i++)
		write_thread(b, r, i);
	builder_run(b, builder_outsider(b, 999, "x"), STATE_RUNNING,
		    .count = TICKS, .user_stack = stack_of(b, FUNCTIONS));
	builder_close(b);
}

static bool sometimes(GRand *r)
{
	return !g_rand_int_range(r, 0, 3);
}

static char *ask(GRand *r, struct question *q)
{
	GString *options = g_string_new(NULL);

	*q = (struct question){ .thread = -1, .state = -1, .to = TICKS };
	if (sometimes(r)) {
		q->thread = g_rand_int_range(r, 0, THREADS);
		g_string_append_printf(options,
				       q->thread ? " -t %d" : " --main-thread",
				       BUILDER_TGID + q->thread);
	} else if (sometimes(r)) {
		q->name = g_rand_boolean(r) ? 'x' : 'y';
		g_string_append_printf(options, " -t '%c*'", q->name);
	}
	if (sometimes(r)) {
		q->state = g_rand_int_range(r, 0, STATE_LOST);
		g_string_append_printf(options, " --state %s",
				       state_names[q->state]);
	}
	if (sometimes(r)) {
		q->from = g_rand_int_range(r, 0, TICKS / 2);
		q->to = g_rand_int_range(r, TICKS / 2, TICKS);
		g_string_append_printf(options, " --from %d0ms --to %d0ms",
				       q->from, q->to);
	}
	if (sometimes(r)) {
		q->include = random_function(r);
		g_string_append_printf(options, " --include %c", q->include);
	}
	if (sometimes(r)) {
		q->exclude = random_function(r);
		g_string_append_printf(options, " --exclude %c", q->exclude);
	}
	return g_string_free(options, FALSE);
}

/* The selected samples in @state, or in any if -1, whose stack matches. */
static double count(const struct question *q, int state, const char *regex)
{
	g_autoptr(GRegex) pattern = g_regex_new(regex, 0, 0, NULL);
	int total = 0;

	for (int thread = 0; thread < THREADS; thread++) {
		for (int tick = q->from; tick < q->to; tick++) {
			const struct sample *s = &samples[thread][tick];

			total += (q->thread < 0 || q->thread == thread) &&
				 (!q->name || q->name == s->name) &&
				 (q->state < 0 || q->state == (int)s->state) &&
				 (state < 0 || state == (int)s->state) &&
				 (!q->include || strchr(s->stack, q->include)) &&
				 (!q->exclude || !strchr(s->stack, q->exclude)) &&
				 g_regex_match(pattern, s->stack, 0, NULL);
		}
	}
	return total;
}

#define COUNT(...) count(q, -1, g_strdup_printf(__VA_ARGS__))

typedef void check_fn(struct __test_metadata *_metadata,
		      const struct question *q, const char *options);

static void check_rounds(struct __test_metadata *_metadata, check_fn *check)
{
	g_autoptr(GRand) r = seeded_random();
	struct question q;

	for (int round = 0; round < ROUNDS; round++) {
		write_recording(r);
		check(_metadata, &q, ask(r, &q));
	}
}

static void check_functions(struct __test_metadata *_metadata,
			    const struct question *q, const char *options)
{
	json_t *rows = view_rows("functions %s", options), *row;
	size_t i;

	EXPECT_EQ(COUNT("."), sum_at(rows, "self"));
	json_array_foreach(rows, i, row) {
		const char *name = text_at(row, "function");

		EXPECT_EQ(COUNT("%s", name), number_at(row, "samples"));
		EXPECT_EQ(COUNT("%s$", name), number_at(row, "self"));
		EXPECT_NEAR(COUNT("%s", name) / COUNT("^"),
			    number_at(row, "share"), 1e-9);
		for (int state = 0; state < STATE_LOST; state++)
			EXPECT_EQ(count(q, state, name),
				  number_at(row, state_names[state]));
	}
}

TEST(functions)
{
	check_rounds(_metadata, check_functions);
}

static void check_lines(struct __test_metadata *_metadata,
			const struct question *q, const char *options)
{
	json_t *rows = view_rows("lines %s", options), *row;
	size_t i;

	EXPECT_EQ(COUNT("."), sum_at(rows, "self"));
	json_array_foreach(rows, i, row) {
		int line = (int)number_at(row, "line");

		EXPECT_EQ(COUNT("^(..)*.{%d}%c", line % 10, line / 10),
			  number_at(row, "samples"));
	}
}

TEST(lines)
{
	check_rounds(_metadata, check_lines);
}

static void check_calls(struct __test_metadata *_metadata,
			const struct question *q, const char *options)
{
	json_t *callers = view_rows("callers --function c %s", options);
	json_t *callees = view_rows("callees --function c %s", options), *row;
	size_t i;

	EXPECT_EQ(COUNT(".c") > 0, json_array_size(callers) > 0);
	json_array_foreach(callers, i, row) {
		EXPECT_EQ(COUNT("%s.*c", text_at(row, "function")),
			  number_at(row, "samples"));
		EXPECT_EQ(COUNT("%sc", text_at(row, "function")),
			  number_at(row, "direct"));
	}
	json_array_foreach(callees, i, row) {
		EXPECT_EQ(COUNT("c.*%s", text_at(row, "function")),
			  number_at(row, "samples"));
		EXPECT_EQ(COUNT("c%s", text_at(row, "function")),
			  number_at(row, "direct"));
	}
}

TEST(callers_and_callees)
{
	check_rounds(_metadata, check_calls);
}

/* The functions from the root of the tree down to row @id. */
static char *branch_to(json_t *rows, int id)
{
	GString *branch = g_string_new(NULL);

	for (json_t *row; id; id = (int)number_at(row, "parent")) {
		row = json_array_get(rows, id - 1);
		g_string_prepend(branch, text_at(row, "function"));
	}
	return g_string_free(branch, FALSE);
}

static void check_trees(struct __test_metadata *_metadata,
			const struct question *q, const char *options)
{
	json_t *down = view_rows("tree %s", options);
	json_t *up = view_rows("tree --reverse %s", options), *row;
	size_t i;

	EXPECT_EQ(COUNT("."), sum_at(down, "self"));
	EXPECT_EQ(COUNT("."), sum_at(up, "self"));
	json_array_foreach(down, i, row)
		EXPECT_EQ(COUNT("^%s", branch_to(down, i + 1)),
			  number_at(row, "samples"));
	json_array_foreach(up, i, row)
		EXPECT_EQ(COUNT("%s$", g_strreverse(branch_to(up, i + 1))),
			  number_at(row, "samples"));
}

TEST(trees)
{
	check_rounds(_metadata, check_trees);
}

static void check_totals(struct __test_metadata *_metadata,
			 const struct question *q, const char *options)
{
	json_t *threads = view_rows("threads %s", options);

	EXPECT_EQ(COUNT("."), sum_at(threads, "samples"));
	EXPECT_EQ(COUNT("^$"), sum_at(threads, "lost"));
	EXPECT_EQ(COUNT("."), sum_at(view_rows("stacks %s", options), "samples"));
	EXPECT_EQ(count(q, STATE_SLEEPING, "") +
			  count(q, STATE_UNINTERRUPTIBLE, "") +
			  count(q, STATE_STOPPED, ""),
		  sum_at(view_rows("waits %s", options), "samples"));
}

TEST(threads_stacks_and_waits)
{
	check_rounds(_metadata, check_totals);
}

static void check_samples(struct __test_metadata *_metadata,
			  const struct question *q, const char *options)
{
	json_t *rows = view_rows("samples -n 0 %s", options), *row;
	size_t i;

	EXPECT_EQ(COUNT("."), (double)json_array_size(rows));
	json_array_foreach(rows, i, row) {
		const struct sample *s =
			&samples[(int)number_at(row, "tid") - BUILDER_TGID]
				[(int)number_at(row, "tick")];

		EXPECT_STREQ(state_names[s->state], text_at(row, "state"));
		EXPECT_EQ(s->name, *text_at(row, "name"));
		EXPECT_STREQ(s->stack,
			     g_strjoinv("", g_strsplit(stack_at(row, "user_stack"),
						       ";", -1)));
	}
}

TEST(single_samples)
{
	check_rounds(_metadata, check_samples);
}

TEST(the_interval_holds_the_truth_95_times_in_100)
{
	g_autoptr(GRand) r = seeded_random();
	int held = 0;

	for (int round = 0; round < 4000; round++) {
		struct tally all = { .samples = 400, .trials = 400 }, part = {};
		double truth = g_rand_double_range(r, 0.02, 0.98);
		struct estimate e;

		for (u64 i = 0; i < all.samples; i++)
			part.trials = part.samples += g_rand_double(r) < truth;
		e = tally_estimate(&part, &all);
		held += e.low <= truth && truth <= e.high;
	}
	EXPECT_NEAR(0.95, held / 4000.0, 0.015);
}

TEST(so_it_does_when_each_sample_stands_for_ten)
{
	g_autoptr(GRand) r = seeded_random();
	int held = 0;

	for (int round = 0; round < 4000; round++) {
		struct tally all = { .samples = 4000, .trials = 400, .shed = 3600 };
		double truth = g_rand_double_range(r, 0.02, 0.98);
		struct tally part = {};
		struct estimate e;

		for (u64 i = 0; i < all.trials; i++)
			part.trials += g_rand_double(r) < truth;
		part.samples = 10 * part.trials;
		e = tally_estimate(&part, &all);
		held += e.low <= truth && truth <= e.high;
	}
	EXPECT_NEAR(0.95, held / 4000.0, 0.015);
}

TEST(an_unbroken_wait_is_known_to_its_ends)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");
	json_t *row;

	builder_run(b, thread, STATE_SLEEPING, .count = 700,
		    .user_stack = builder_stack(b, "a"));
	builder_run(b, thread, STATE_SLEEPING, .count = 300,
		    .user_stack = builder_stack(b, "b"));
	builder_close(b);
	row = top_row("functions --match b");
	EXPECT_WITHIN(0.298, 0.3, number_at(row, "low"));
	EXPECT_WITHIN(0.3, 0.302, number_at(row, "high"));
}

TEST_HARNESS_MAIN
