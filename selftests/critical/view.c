// SPDX-License-Identifier: GPL-2.0
/* The rows of "report --view critical", and the summary's line on the top gain. */
#include "lib/harness.h"
#include "lib/runs.h"
#include "lib/sampled.h"

#define LOCKING START "serve:10 reserve:15 libc/pthread_mutex_lock"
#define RELEASED SOURCE_DIR "/recording/released/"

static const char *text_of(const char *options)
{
	return output_of("sampctl report %s --view critical %s", RECORDING,
			 options);
}

/* "name, name...", of all rows but the last three. */
static const char *names_of(json_t *rows)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (size_t i = 0; i + 3 < json_array_size(rows); i++)
		g_string_append_printf(names, "%s%s", i ? ", " : "",
				       text_at(json_array_get(rows, i), "name"));
	return g_intern_string(names->str);
}

static const char *top_gain(void)
{
	return text_at(summary_json(), "gain");
}

/*
 * In each of 10 rounds of 100 ticks, the cashiers wait 80 for a lock and compute
 * for 20. Its holder sleeps meanwhile, and is known for the first @known of the 80.
 */
static void write_shop(u32 cashiers, u64 known)
{
	struct builder *b = builder_open(RECORDING);
	u32 pricer = builder_thread(b, 101, "pricer");
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "stock");

	for (u32 i = 0; i < cashiers; i++)
		builder_thread(b, 110 + i, "cashier");
	for (u64 round = 0; round < 10; round++) {
		add_run(b, pricer, 80,
			asleep(b, START "refresh:40 quote:53 libc/nanosleep"));
		add_run(b, pricer, 20,
			asleep(b, START "refresh:44 libc/nanosleep"));
		builder_hold(b, lock, 100 * round, known, 101);
		for (u32 thread = 2; thread < 2 + cashiers; thread++) {
			add_run(b, thread, 80,
				blocked(b, lock, "futex", LOCKING));
			add_run(b, thread, 20,
				on_cpu(b, START "serve:11 pay:22 libc/memcpy"));
		}
	}
	builder_close(b);
}

TEST(waiting_goes_to_the_line_of_the_root)
{
	json_t *rows, *top;

	write_shop(4, 80);
	rows = view_rows("critical --thread cashier");
	top = json_array_get(rows, 0);
	EXPECT_STREQ("quote app.c:53, pay app.c:22", names_of(rows));
	EXPECT_STREQ("pricer", text_at(top, "root"));
	EXPECT_STREQ("cashier x4", text_at(top, "threads"));
	EXPECT_EQ(3200, number_at(top, "samples"));
	EXPECT_NEAR(0.8, number_at(top, "share"), 1e-9);
	EXPECT_NEAR(5, number_at(top, "speedup"), 1e-9);
	EXPECT_NEAR(1 / (1 - number_at(top, "low")),
		    number_at(top, "speedup_low"), 1e-9);
	EXPECT_EQ(0, number_at(row_with(rows, "kind", "unknown"), "samples"));

	EXPECT_STREQ("quote, pay",
		     names_of(view_rows("critical --by functions")));
	EXPECT_STREQ("refresh app.c:40",
		     names_of(view_rows("critical --match refresh")));
	EXPECT_STREQ("quote app.c:53", names_of(view_rows("critical -n 1")));
	EXPECT_STREQ("pay app.c:22",
		     names_of(view_rows("critical -t cashier --from 0.8 --to 1")));
	EXPECT_MATCH("^ 80.0% ±.* 5.0x +80.0% +pricer +quote app.c:53 +libc/nanosleep",
		     text_of(""));
	EXPECT_MATCH("^No known root: none", text_of(""));
	EXPECT_MATCH("^\"cashier\" up to 5.0 times faster without quote app.c:53 in \"pricer\" \\(80% ±. of the critical path\\)$",
		     top_gain());
}

TEST(the_text_says_whose_time_a_speedup_is_of)
{
	write_shop(4, 80);
	EXPECT_MATCH("^Critical path of cashier x4: .*--thread chooses",
		     text_of(""));
	EXPECT_MATCH("^Critical path of cashier x4, pricer: .*taken together",
		     text_of("--thread '*'"));
	EXPECT_MATCH("faster the selected samples alone",
		     text_of("--include reserve"));
	EXPECT_MATCH("^Nothing to show", text_of("--thread nobody 2>/dev/null"));
	EXPECT_MATCH("--by takes lines or functions",
		     text_of("--by files 2>&1; test $? = 2"));
}

TEST(time_with_no_known_root_is_shown_and_widens_the_bound)
{
	json_t *rows;

	write_shop(4, 60);
	rows = view_rows("critical");
	EXPECT_NEAR(0.2, number_at(row_with(rows, "kind", "unknown"), "share"),
		    1e-9);
	EXPECT_EQ(800,
		  number_at(row_with(rows, "function", "reserve"), "unknown"));
	EXPECT_NEAR(2.5, number_at(json_array_get(rows, 0), "speedup"), 1e-9);
	EXPECT_LE(5, number_at(json_array_get(rows, 0), "speedup_high"));
	EXPECT_MATCH("cashier\\? +reserve app.c:15", text_of(""));
	EXPECT_MATCH("^No known root: 20%", text_of(""));
	EXPECT_MATCH("2.5 times .*perhaps more, as another 20% has no known root",
		     top_gain());
}

/* Fed at once, the checker would work beside the writer, which has 40 of 100 ticks. */
TEST(later_stages_of_a_pipeline_widen_the_bound)
{
	struct builder *b = builder_open(RECORDING);
	u32 writer = builder_thread(b, 101, "writer");
	u32 checker = builder_thread(b, 102, "checker");
	u32 fetcher = builder_thread(b, 103, "fetcher");
	struct run_record reading =
		blocked(b, builder_resource(b, RESOURCE_PIPE, "pipe:[1]"),
			"read", START "next:3 libc/read");
	struct run_record other = reading;
	json_t *rows;

	other.resource = builder_resource(b, RESOURCE_PIPE, "pipe:[2]");
	for (int i = 0; i < 10; i++) {
		add_run(b, fetcher, 100,
			asleep(b, START "fetch:1 libc/nanosleep"));
		add_run(b, checker, 80, woken_by(b, other, 103, "fetcher"));
		add_run(b, checker, 20, on_cpu(b, START "check:2"));
		add_run(b, writer, 40, on_cpu(b, START "save:4"));
		add_run(b, writer, 60, woken_by(b, reading, 102, "checker"));
	}
	builder_close(b);

	rows = view_rows("critical --thread writer");
	EXPECT_NEAR(1 / 0.6,
		    number_at(row_with(rows, "function", "fetch"), "speedup"),
		    1e-9);
	EXPECT_LE(2.5, number_at(row_with(rows, "function", "fetch"),
				 "speedup_high"));
	EXPECT_WITHIN(1.25, 1.35,
		      number_at(row_with(rows, "function", "check"),
				"speedup_high"));
	EXPECT_MATCH("1.67x\\+ .*fetch(.|\n)*^With a \\+",
		     text_of("--thread writer"));
	EXPECT_MATCH("1.67x  .*save", text_of("--thread writer"));
}

/*
 * At each tick a holder runs one of two functions at random, while a crowd waits.
 * Returns whether the interval has the true share.
 */
static bool interval_covers_truth(GRand *r)
{
	struct builder *b = builder_open(RECORDING);
	u32 holder = builder_thread(b, 101, "holder");
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "lock");
	json_t *row;

	for (int tick = 0; tick < 200; tick++)
		add_run(b, holder, 1,
			on_cpu(b, g_rand_double(r) < 0.3 ? START "hot:1" :
							   START "cold:2"));
	for (u32 i = 0; i < 50; i++)
		add_run(b, builder_thread(b, 200 + i, "crowd"), 200,
			blocked(b, lock, "futex", LOCKING));
	builder_hold(b, lock, 0, 200, 101);
	builder_close(b);
	row = top_row("critical --thread crowd --match hot");
	return number_at(row, "low") <= 0.3 && 0.3 <= number_at(row, "high") &&
	       number_at(row, "high") - number_at(row, "low") < 0.15;
}

/* Were its samples taken for independent, a fifth of the intervals would hold. */
TEST(a_crowd_behind_one_root_does_not_narrow_the_interval)
{
	g_autoptr(GRand) r = seeded_random();
	int covered = 0;

	for (int i = 0; i < 20; i++)
		covered += interval_covers_truth(r);
	EXPECT_LE(13, covered);
}

/* Waits of one to three ticks, behind a holder whose period is the draws' stride. */
TEST(many_short_waits_are_drawn_without_bias)
{
	g_autoptr(GRand) r = seeded_random();
	struct builder *b = builder_open(RECORDING);
	u32 holder = builder_thread(b, 101, "holder");
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "lock");
	struct run_record waiting = blocked(b, lock, "futex", LOCKING);
	json_t *rows, *hot;

	for (int i = 0; i < 500; i++) {
		add_run(b, holder, 3, on_cpu(b, START "hot:1"));
		add_run(b, holder, 1, on_cpu(b, START "cold:2"));
	}
	for (u32 i = 0; i < 50; i++) {
		u32 thread = builder_thread(b, 200 + i, "crowd");

		for (int left = 2000, count; left; left -= count) {
			count = g_rand_int_range(r, 1, MIN(left, 3) + 1);
			add_run(b, thread, count, waiting);
		}
	}
	builder_hold(b, lock, 0, 2000, 101);
	builder_close(b);

	rows = view_rows("critical --thread crowd");
	hot = row_with(rows, "function", "hot");
	EXPECT_EQ(1, number_at(hot, "estimated"));
	EXPECT_EQ(100000, sum_at(rows, "samples"));
	EXPECT_NEAR(0.75, number_at(hot, "share"), 0.01);
	/* That of 2,000 independent ticks is 0.038 wide. */
	EXPECT_WITHIN(0.038, 0.045,
		      number_at(hot, "high") - number_at(hot, "low"));
}

TEST(idle_and_lost_time_is_no_part_of_the_path)
{
	struct builder *b = builder_open(RECORDING);
	u32 server = builder_thread(b, BUILDER_TGID, "server");
	json_t *rows;

	add_run(b, server, 500, accepting(b, "main:1 libc/accept4"));
	add_run(b, server, 100, (struct run_record){ .state = STATE_LOST });
	add_run(b, server, 300, on_cpu(b, "main:2 parse:5"));
	add_run(b, server, 100, on_cpu(b, "main:3 reply:6"));
	builder_close(b);

	rows = view_rows("critical");
	EXPECT_STREQ("parse app.c:5, reply app.c:6", names_of(rows));
	EXPECT_NEAR(4, number_at(json_array_get(rows, 0), "speedup"), 1e-9);
	EXPECT_EQ(500, number_at(row_with(rows, "kind", "idle"), "samples"));
	EXPECT_EQ(100, number_at(row_with(rows, "kind", "lost"), "samples"));
	EXPECT_TRUE(json_is_null(
		json_object_get(row_with(rows, "kind", "idle"), "speedup")));
	EXPECT_MATCH("^Left out: the 50% .* wait for work.\nLeft out: 100 lost",
		     text_of(""));
	EXPECT_MATCH("4.0 times faster .*, waits for work left out", top_gain());
}

TEST(a_device_and_the_cpus_have_rows_of_their_own)
{
	struct builder *b = builder_open(RECORDING);
	u32 app = builder_thread(b, BUILDER_TGID, "app");
	struct run_record sync =
		blocked(b, builder_resource(b, RESOURCE_BLOCK_IO, "/data/log"),
			"fsync", "main:1 save:7 libc/fsync");
	json_t *rows;

	add_run(b, app, 200, sync);
	add_fact(b, app, sync,
		 (struct fact_record){ FACT_DEVICE,
				       .name = builder_string(b, "sda") });
	add_run(b, app, 50, on_cpu(b, "main:1 save:7 libc/fsync"));
	add_run(b, app, 150, on_cpu(b, "main:2 sum:9"));
	add_run(b, app, 600, queued(b, "main:2 sum:9"));
	builder_close(b);

	rows = view_rows("critical");
	EXPECT_STREQ("sum app.c:9, queueing for a CPU, save app.c:7, waiting for sda",
		     names_of(rows));
	EXPECT_NEAR(1.25, number_at(row_with(rows, "kind", "device"), "speedup"),
		    1e-9);
	EXPECT_MATCH("2.5 times faster without queueing for a CPU", top_gain());
}

TEST(computing_that_is_spread_over_lines_is_given_as_its_function)
{
	struct builder *b = builder_open(RECORDING);
	u32 app = builder_thread(b, BUILDER_TGID, "app");

	add_run(b, app, 100, on_cpu(b, "main:1 sort:20"));
	add_run(b, app, 100, on_cpu(b, "main:1 sort:21"));
	add_run(b, app, 100, on_cpu(b, "main:1 sort:22"));
	add_run(b, app, 270, on_cpu(b, "main:2 print:30"));
	builder_close(b);
	EXPECT_MATCH("2.1 times faster without the body of sort", top_gain());
}

TEST(no_speedup_is_given_where_none_can_be_known)
{
	struct builder *b = builder_open(RECORDING);
	u32 lock;

	add_run(b, builder_thread(b, BUILDER_TGID, "app"), 500,
		on_cpu(b, "main:1 spin:2"));
	builder_close(b);
	EXPECT_TRUE(json_is_null(json_object_get(top_row("critical"), "speedup")));
	EXPECT_MATCH("^spin app.c:2 is 100% of the critical path", top_gain());

	b = builder_open(RECORDING);
	lock = builder_resource(b, RESOURCE_MUTEX, "lock");
	add_run(b, builder_thread(b, BUILDER_TGID, "app"), 500,
		blocked(b, lock, "futex", LOCKING));
	builder_hold(b, lock, 0, 500, BUILDER_TGID);
	builder_close(b);
	EXPECT_EQ(1,
		  number_at(row_with(view_rows("critical"), "kind", "deadlock"),
			    "share"));
	EXPECT_STREQ("", top_gain());
}

/* It is the demo, from before there was such a view. */
TEST(an_old_recording_has_a_critical_path)
{
	json_t *rows, *top, *chain;

	output_of("cp %s %s", RELEASED "v1.data", RECORDING);
	rows = view_rows("critical --thread cashier");
	top = json_array_get(rows, 0);
	EXPECT_STREQ("quote_prices", text_at(top, "function"));
	EXPECT_STREQ("supplier", text_at(top, "root"));

	/* The chain names the supplier even before it began to be sampled. */
	chain = row_with(view_rows("chains --thread cashier"), "root",
			 "supplier");
	EXPECT_WITHIN(0,
		      number_at(row_with(rows, "function", "ask_supplier"),
				"unknown"),
		      number_at(chain, "samples") - number_at(top, "samples"));
}

TEST_HARNESS_MAIN
