// SPDX-License-Identifier: GPL-2.0
/* "sampctl diff" finds a real change between two recordings, and ignores noise. */
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"

/* A build whose lines are @shift further down, and that waits @share of the time. */
static const char *write_build(GRand *r, const char *name, int shift, int ticks,
			       double share)
{
	struct builder *b = builder_open(scratch_path(name));
	u32 thread = builder_thread(b, 100, "app");
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "db_lock");
	u32 put, parse, hash;

	b->program = name;
	put = builder_stack(b, g_strdup_printf("main:%d put:%d", 1 + shift,
					       20 + shift));
	parse = builder_stack(b, g_strdup_printf("main:%d parse:%d", 2 + shift,
						 30 + shift));
	hash = builder_stack(b, g_strdup_printf("main:%d hash:%d", 3 + shift,
						40 + shift));
	while (ticks--) {
		double dice = g_rand_double(r);

		if (dice < share)
			builder_run(b, thread, STATE_SLEEPING, .count = 1,
				    .user_stack = put, .resource = lock);
		else
			builder_run(b, thread, STATE_RUNNING, .count = 1,
				    .user_stack = ticks % 10 ? parse : hash);
	}
	builder_close(b);
	return scratch_path(name);
}

static json_t *diff_rows(const char *before, const char *after, const char *view)
{
	return json_object_get(run_json("sampctl diff %s %s -f json -v %s",
					before, after, view),
			       "rows");
}

TEST(a_change_is_found_across_a_rebuild_and_a_longer_run)
{
	g_autoptr(GRand) r = seeded_random();
	const char *before = write_build(r, "old", 0, 2000, 0.6);
	const char *after = write_build(r, "new", 1, 4000, 0.1);
	json_t *wait = row_with(diff_rows(before, after, "waits"), "name",
				"mutex db_lock in put");
	json_t *functions = diff_rows(before, after, "functions");
	json_t *lines = diff_rows(before, after, "lines");
	json_t *line = row_with(lines, "name", "main app.c:2  put();");

	EXPECT_NEAR(-0.5, number_at(wait, "delta_share"), 0.06);
	EXPECT_NEAR(-8, number_at(wait, "delta_seconds"), 1.5);
	EXPECT_EQ(0, number_at(wait, "share_noise"));
	EXPECT_EQ(number_at(wait, "before_samples"),
		  number_at(line, "before_samples"));
	EXPECT_EQ(number_at(wait, "after_samples"),
		  number_at(line, "after_samples"));
	EXPECT_EQ(6U, json_array_size(lines));
	EXPECT_EQ(4U, json_array_size(functions));
	EXPECT_EQ(1,
		  number_at(row_with(functions, "name", "main"), "share_noise"));
	EXPECT_EQ(0, number_at(row_with(functions, "name", "main"),
			       "seconds_noise"));
	EXPECT_MATCH("\\+20.00 +100.0% 100.0% +\\+0.0~ main$",
		     output_of("sampctl diff %s %s", before, after));
}

TEST(runs_of_one_program_differ_by_noise)
{
	g_autoptr(GRand) r = seeded_random();
	double noise = 0;

	for (int round = 0; round < 20; round++)
		noise += sum_at(diff_rows(write_build(r, "one", 0, 500, 0.3),
					  write_build(r, "other", 0, 1500, 0.3),
					  "waits"),
				"share_noise");
	/* 19 are expected; fewer than 15 come once in 3,000 seeds. */
	EXPECT_WITHIN(15, 20, noise);
}

/* A thread that is in one read() all along, under these frames of the kernel. */
static const char *write_reader(const char *name, const char *kernel)
{
	struct builder *b = builder_open(scratch_path(name));

	builder_run(b, builder_thread(b, 100, "app"), STATE_UNINTERRUPTIBLE,
		    .count = 1000, .flags = RUN_OLD | RUN_OPEN,
		    .since_ns = -30 * (s64)NSEC_PER_SEC,
		    .resource = builder_resource(b, RESOURCE_FILE, "/data/a"),
		    .syscall = builder_string(b, "read"),
		    .user_stack = builder_stack(b, "main:1 libc/read"),
		    .kernel_stack = builder_kernel_stack(b, kernel));
	builder_close(b);
	return scratch_path(name);
}

TEST(two_reasons_in_one_call_are_told_apart)
{
	const char *page =
		write_reader("page",
			     "vfs_read filemap_read folio_wait_bit_common io_schedule");
	const char *tag =
		write_reader("tag",
			     "vfs_read filemap_read blk_mq_get_tag io_schedule");
	json_t *rows = diff_rows(page, tag, "waits");

	ASSERT_EQ(2U, json_array_size(rows));
	EXPECT_EQ(0, sum_at(rows, "delta_share"));
	EXPECT_EQ(1, fabs(number_at(json_array_get(rows, 0), "delta_share")));
}

TEST_HARNESS_MAIN
