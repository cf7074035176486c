// SPDX-License-Identifier: GPL-2.0
/* Every thread has every tick of its life, under the name that it then had. */
#include "lib/harness.h"
#include "lib/sampled.h"

#define WORKLOADS BUILD_DIR "/kmod/sampling/workloads"

/* The samples of the folded stacks that match @regex. */
static long folded_count(const char *folded, const char *regex)
{
	g_auto(GStrv) lines = g_strsplit(folded, "\n", -1);
	long count = 0;

	for (char **line = lines; *line; line++) {
		if (g_regex_match_simple(regex, *line, 0, 0))
			count += strtol(strrchr(*line, ' '), NULL, 10);
	}
	return count;
}

static const char *folded_stacks(void)
{
	return output_of("sampctl export %s --format folded", RECORDING);
}

TEST(three_thousand_sleepers)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/sleepers 3000");
	json_t *threads, *thread;
	size_t i;

	sample("-p %d -d 2", pid);
	threads = view_rows("threads");
	ASSERT_EQ(3000, json_array_size(threads));
	json_array_foreach(threads, i, thread) {
		ASSERT_EQ(200, number_at(thread, "sleeping"));
		ASSERT_EQ(200, number_at(thread, "whole"));
		ASSERT_EQ(0, number_at(thread, "lost"));
	}
	EXPECT_EQ(3000 * 200,
		  folded_count(folded_stacks(),
			       ";(main|sleeper);wait_forever;.*;(entry_SYSCALL_64|el0t_64_sync).*;futex_wait_\\[k\\];.*(schedule|switch_to)_\\[k\\] "));
	finish(pid, SIGKILL);
}

TEST(born_and_ended_during_the_run)
{
	pid_t pid = spawn_workload("kmod/sampling/workloads/lifetimes 2>%s",
				   FINDINGS);
	pid_t sampctl = sample_begin("-p %d -F 1000", pid);
	json_t *lives, *life;
	GHashTable *threads = g_hash_table_new(NULL, NULL);
	json_t *rows, *row;
	size_t i;

	ASSERT_EQ(0, finish(pid, SIGUSR1));
	sample_end(sampctl, 0);
	rows = view_rows("threads");
	json_array_foreach(rows, i, row)
		g_hash_table_insert(threads,
				    GINT_TO_POINTER(number_at(row, "tid")), row);
	lives = findings();
	ASSERT_EQ(20, json_array_size(lives));
	/* The 20 threads, the parent thread of each, and the main thread. */
	ASSERT_EQ(2 * 20 + 1, json_array_size(rows));
	json_array_foreach(lives, i, life) {
		row = g_hash_table_lookup(threads,
					  GINT_TO_POINTER(number_at(life, "tid")));
		ASSERT_NE(NULL, row);
		EXPECT_STREQ("mayfly", text_at(row, "name"));
		/* A span of N periods holds N - 1 to N + 1 random ticks. */
		EXPECT_WITHIN(number_at(life, "least_ms") - 1,
			      number_at(life, "most_ms") + 1,
			      number_at(row, "samples"));
		EXPECT_EQ(number_at(row, "end_tick") -
				  number_at(row, "first_tick"),
			  number_at(row, "samples"));
	}
	/* They lived for 10, 20, ... 200 ms in that function. */
	EXPECT_GE(folded_count(folded_stacks(), "^mayfly;.*;live;"), 2100 - 20);
}

TEST(target_that_lives_200_ms)
{
	sample("-- " WORKLOADS "/brief");
	EXPECT_NEAR(20, folded_count(folded_stacks(), "^brief;.*;main;nap;"), 1);
}

TEST(renamed)
{
	const char *folded;

	sample("-- " WORKLOADS "/renamer");
	folded = folded_stacks();
	EXPECT_NEAR(30, folded_count(folded, "^first;.*;as_first;"), 2);
	EXPECT_NEAR(70, folded_count(folded, "^second;.*;as_second[; ]"), 2);
	EXPECT_NEAR(50, folded_count(folded, "^third;.*;as_third;"), 2);
	EXPECT_EQ(0, folded_count(folded, "^(?!(\\w+);.*;as_\\1).*;as_"));
	EXPECT_NEAR(100, folded_count(folded, "^before;.*;doze;"), 3);
	EXPECT_NEAR(50, folded_count(folded, "^after;.*;doze;"), 3);
}

/* Valid UTF-8, with nothing in it that a terminal would act on. */
static bool is_plain_text(const char *text)
{
	if (!g_utf8_validate(text, -1, NULL))
		return false;
	for (; *text; text = g_utf8_next_char(text)) {
		if (g_unichar_iscntrl(g_utf8_get_char(text)) &&
		    !strchr("\n\t", *text))
			return false;
	}
	return true;
}

TEST(awkward_names)
{
	static const char *const commands[] = {
		"report --view threads",
		"report --view waits --format csv",
		"report --view samples -n 50",
		"export --format folded",
		"export --format perf-script",
		"export --format html",
	};
	/* The kernel cuts the last at 15 bytes, in the middle of a character. */
	pid_t pid = spawn_workload("kmod/sampling/workloads/named %s %s",
				   "'two words' 'a) S (b' 'semi;colon' '\",=1+1'",
				   "'new\nline' '\033[2J\033]0;x\a' 'éééééééé'");
	const char *folded;

	EXPECT_TRUE(is_plain_text(sample("-p %d -d 0.5", pid)));
	EXPECT_TRUE(is_plain_text(output_of("sampctl snapshot -p %d", pid)));
	finish(pid, SIGKILL);
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		const char *text =
			output_of("sampctl %s %s", commands[i], RECORDING);

		EXPECT_TRUE(is_plain_text(text))
		TH_LOG("%s", commands[i]);
	}
	EXPECT_NE(NULL, run_json("sampctl export %s --format trace", RECORDING));
	EXPECT_EQ(8, json_array_size(view_rows("threads")));
	EXPECT_EQ(50, number_at(top_row("threads -t 'two words'"), "samples"));

	/* No name has become two frames, or two lines. */
	folded = folded_stacks();
	EXPECT_EQ(7 * 50, folded_count(folded, "^[^;]+;[^;]+;[^;]+;work[; ]"));
	EXPECT_EQ(50, folded_count(folded, "^semi:colon;"));
	EXPECT_EQ(50, folded_count(folded, "^new.+line;"));
}

TEST_HARNESS_MAIN
