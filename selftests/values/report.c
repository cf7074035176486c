// SPDX-License-Identifier: GPL-2.0
/* The views, the snapshot and symbolize, on recordings whose values the test chose. */
#include "flight/excerpt.h"
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "views/snapshot.h"

#define FILL "main:1 serve:2 fill_order:3 libc/read"

/* From "name=value name=?", where "?" is optimized out. */
static u32 arguments(struct builder *b, const char *list)
{
	g_auto(GStrv) items = g_strsplit(list, " ", -1);
	struct argument_record argument = {};

	for (u32 i = g_strv_length(items); i--;) {
		g_auto(GStrv) parts = g_strsplit(items[i], "=", 2);
		bool known = *parts[1] != '?';

		argument.name = builder_string(b, parts[0]);
		argument.state = known ? VALUE_KNOWN : VALUE_OPTIMIZED_OUT;
		argument.text = known ? builder_string(b, parts[1]) : 0;
		argument.next = dictionary_argument(b->dict, &argument);
	}
	return argument.next;
}

/* Of the frame of @frames that has @nr_callees. */
static u32 values(struct builder *b, u32 outer, const char *frames,
		  u32 nr_callees, const char *list)
{
	struct values_record record = { outer, builder_stack(b, frames),
					arguments(b, list) };

	while (nr_callees--)
		record.stack = dictionary_stack_at(b->dict, record.stack)->caller;
	return dictionary_values(b->dict, &record);
}

static void fill(struct builder *b, u32 thread, enum state state, u64 count,
		 const char *list)
{
	builder_run(b, thread, state, .count = count,
		    .user_stack = builder_stack(b, FILL),
		    .values = list ? values(b, values(b, 0, FILL, 3, ""), FILL,
					    1, list) :
				     0);
}

static void write_shop(void)
{
	struct builder *b = builder_open_with_values(RECORDING);
	u32 first = builder_thread(b, 100, "first");
	u32 second = builder_thread(b, 101, "second");

	fill(b, first, STATE_SLEEPING, 60, "shelf=7 price=12.5");
	fill(b, first, STATE_RUNNING, 20, "shelf=3 price=?");
	builder_run(b, first, STATE_RUNNING, .count = 100,
		    .user_stack = builder_stack(b, "main:4"));
	fill(b, second, STATE_SLEEPING, 15, "shelf=7 price=-1");
	fill(b, second, STATE_SLEEPING, 5, NULL);
	builder_close(b);
}

static const char *report(const char *options)
{
	return output_of("sampctl report %s %s", RECORDING, options);
}

TEST(shares_are_of_the_time_in_the_function)
{
	json_t *rows, *row;

	write_shop();
	rows = view_rows("values --function fill_order");
	ASSERT_EQ(7, json_array_size(rows));
	EXPECT_NEAR(2, sum_at(rows, "share"), 1e-9);
	row = json_array_get(rows, 0);
	EXPECT_STREQ("shelf", text_at(row, "argument"));
	EXPECT_STREQ("7", text_at(row, "value"));
	EXPECT_NEAR(0.75, number_at(row, "share"), 1e-9);
	EXPECT_NEAR(0.375, number_at(row, "selection_share"), 1e-9);
	EXPECT_EQ(20, number_at(row_with(rows, "unknown", "optimized out"),
				"running"));
	EXPECT_EQ(5, number_at(row_with(rows, "unknown", "not recorded"),
			       "samples"));

	EXPECT_MATCH("\\Afill_order is in 50%.*\n.*\n 75.0% .*  shelf=7\n 25.0% in 2 more values of shelf",
		     report("-v values --function fill_order -n 1"));
	EXPECT_MATCH("^fill_order,price,2,12.5,,60,0.6,0.6,",
		     report("-v values --function 'fill*' -f csv"));
	EXPECT_MATCH("It takes no arguments",
		     report("-v values --function main"));
}

TEST(filters_choose_the_samples)
{
	write_shop();
	EXPECT_STREQ("3",
		     text_at(top_row("values --function fill_order --state running"),
			     "value"));
	EXPECT_EQ(15, number_at(top_row("values --function fill_order -t second"),
				"samples"));
	EXPECT_EQ(10,
		  number_at(top_row("values --function fill_order --from 0.7"),
			    "samples"));
	EXPECT_EQ(75,
		  number_at(top_row("values --function fill_order --my-code app"),
			    "samples"));
	EXPECT_MATCH("Nothing to show with these filters",
		     report("-v values --function fill_order --kernel"));
}

TEST(each_refusal_names_its_cause)
{
	static const char *const cases[][2] = {
		{ "--function nowhere", "matches no function" },
		{ "--function read", "no values for 'read'.* debug info" },
		{ "", "needs --function NAME" },
	};
	g_autoptr(outcome_t) plain = NULL;

	write_shop();
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(outcome_t)
			outcome = run("sampctl report %s -v values %s",
				      RECORDING, cases[i][0]);

		EXPECT_EQ(1 + !*cases[i][0], outcome->status);
		EXPECT_MATCH(cases[i][1], outcome->err);
	}
	plain = run("sampctl report %s/recording/released/v1.data -v values --function main",
		    SOURCE_DIR);
	EXPECT_EQ(1, plain->status);
	EXPECT_MATCH("has no values.*--values", plain->err);
}

TEST(only_single_samples_show_their_values)
{
	const char *first = "-v samples -t first --from 0.6 --to 0.61";
	json_t *row, *frames;

	write_shop();
	EXPECT_MATCH("u read .*\n +u fill_order\\(shelf=3, price=<optimized out>\\) app.c:3.*\n +u serve  .*\n +u main\\(\\) app.c:1",
		     report(first));
	row = top_row("%s", first + strlen("-v "));
	frames = json_object_get(row, "user_stack");
	EXPECT_EQ(NULL, json_object_get(json_array_get(frames, 0), "arguments"));
	row = json_object_get(json_array_get(frames, 1), "arguments");
	EXPECT_STREQ("3", text_at(row_with(row, "name", "shelf"), "value"));
	EXPECT_STREQ("optimized out",
		     text_at(row_with(row, "name", "price"), "unknown"));
	EXPECT_MATCH(",\"main\\(\\);fill_order\\(shelf=3, price=<optimized out>\\)\"$",
		     report("-v samples --from 0.6 --to 0.61 -f csv"));

	EXPECT_MATCH("holds the values of arguments", report(""));
	EXPECT_EQ(NULL, strstr(report("-v waits"), "shelf"));
	EXPECT_EQ(NULL, strstr(report("-v stacks"), "shelf"));
	EXPECT_EQ(NULL,
		  strstr(output_of("sampctl export %s --format html", RECORDING),
			 "shelf"));
}

TEST(recursion_counts_its_innermost_call_and_folds_only_equal_ones)
{
	struct builder *b = builder_open_with_values(RECORDING);
	const char *frames = "walk:1 walk:1 walk:1 leaf:2";
	u32 outer = values(b, values(b, 0, frames, 3, "n=9"), frames, 2, "n=9");

	builder_run(b, builder_thread(b, 100, "app"), STATE_RUNNING, .count = 1,
		    .user_stack = builder_stack(b, frames),
		    .values = values(b, outer, frames, 1, "n=8"));
	builder_close(b);
	EXPECT_EQ(1, json_array_size(view_rows("values --function walk")));
	EXPECT_STREQ("8", text_at(top_row("values --function walk"), "value"));
	EXPECT_MATCH("walk\\(n=8\\).*\n.*walk\\(n=9\\).*\n.* and 1 more time\n\\z",
		     report("-v samples"));
}

TEST(names_and_values_stay_text_and_fit)
{
	struct builder *b = builder_open_with_values(RECORDING);

	fill(b, builder_thread(b, 100, "app"), STATE_RUNNING, 1,
	     "\033[2J==cmd\n%s\xe6 long=0123456789012345678901234567890123456789");
	builder_close(b);
	EXPECT_MATCH("\\A([^\\x00-\\x1f]{0,30}\n)+\\z",
		     output_of("COLUMNS=30 sampctl report %s -v samples",
			       RECORDING));
	EXPECT_MATCH("\\A[^\\x00-\\x09\\x0b-\\x1f]+\\z",
		     report("-v values --function '*'"));
	EXPECT_MATCH(",'=cmd", report("-v values --function '*' -f csv"));
}

TEST(a_snapshot_prints_a_stack_once_with_what_varies)
{
	struct builder *b = builder_open_with_values(RECORDING);
	struct profile *p __destroy(profile) = NULL;
	g_autofree char *text = NULL;
	size_t size;
	FILE *file;

	for (u32 i = 0; i < 16; i++) {
		g_autofree char *list =
			g_strdup_printf("shelf=%u price=1", MIN(i, 10));

		fill(b, builder_thread(b, 100 + i, "clerk"), STATE_SLEEPING, 1,
		     list);
	}
	builder_close(b);
	p = profile_load(RECORDING, NULL);
	file = open_memstream(&text, &size);
	snapshot_print(file, p, 0, false);
	fclose(file);
	EXPECT_MATCH("fill_order\\(shelf=<varies>, price=1\\).*\n +shelf=10  in threads 110 111 112 113 and 2 more\n +shelf=0  in thread 100\n(.*\n){6}.* others in 3 threads.*\n +u serve",
		     text);
}

/* Both number everything anew, and the flight recorder's excerpt in another order. */
TEST(symbolize_and_an_excerpt_keep_the_values)
{
	const char *copy = scratch_path("copy.data"), *before;
	struct writer *writer __destroy(writer) = writer_create(copy, NULL);
	struct excerpt *excerpt __destroy(excerpt) =
		excerpt_create(writer_sink(writer));
	enum ending ending;

	write_shop();
	before = report("-v samples -n 0 -f json");
	EXPECT_MATCH("shelf=3", before);
	ASSERT_TRUE(recording_read(RECORDING, excerpt_sink(excerpt), &ending,
				   NULL));
	EXPECT_STREQ(before,
		     output_of("sampctl report %s -v samples -n 0 -f json", copy));
	output_of("sampctl symbolize %s", RECORDING);
	EXPECT_STREQ(before, report("-v samples -n 0 -f json"));
}

TEST_HARNESS_MAIN
