// SPDX-License-Identifier: GPL-2.0
/* What sampctl report writes is safe and fits, whatever the names are. */
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define WIDE "日本語日本語日本語日本語日本語日本語日本語日本語日本語日本語"

static const char *const views[] = {
	"summary",
	"threads",
	"lines",
	"functions",
	"tree",
	"stacks",
	"samples -n 0",
	"waits",
	"chains",
	"critical",
	"callers --function leaf",
	"callees --function main",
	"values --function leaf",
	NULL,
};

/* The one argument of the caller of @stack's innermost frame. */
static u32 awkward_values(struct builder *b, u32 stack)
{
	struct argument_record argument = {
		.name = builder_string(b, "+" WIDE),
		.state = VALUE_KNOWN,
		.text = builder_string(b, "=\"a,b\"\033\n"),
	};
	struct values_record values = {
		.stack = dictionary_stack_at(b->dict, stack)->caller,
		.arguments = dictionary_argument(b->dict, &argument),
	};

	return dictionary_values(b->dict, &values);
}

static void write_awkward(void)
{
	static const char *const names[] = {
		"=cmd|'/c calc'", " +1", "a,\"b\";c", "\033[2Jx\ny",
		"cut\xe6\x97",	  WIDE,	 NULL,
	};
	struct builder *b = builder_open_with_values(RECORDING);
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "@lock\r");
	u32 kernel = builder_kernel_stack(b, "do_syscall_64 futex_wait schedule");
	u32 stack = builder_stack(b, "main:1 -f<a,b>;\033:2 " WIDE
				     ":3 leaf:4 libc/read");

	for (u32 i = 0; names[i]; i++)
		builder_run(b, builder_thread(b, 100 + i, names[i]),
			    i ? STATE_SLEEPING : STATE_RUNNING, .count = 3,
			    .resource = i ? lock : 0, .user_stack = stack,
			    .kernel_stack = kernel,
			    .values = awkward_values(b, stack),
			    .syscall = builder_string(b, "read"), .nr_args = 3,
			    .args = { 3, 0x7ffc00000000, -1 });
	builder_hold(b, lock, 0, 3, 100);
	builder_close(b);
}

static const char *report(const char *options)
{
	return output_of("sampctl report %s %s", RECORDING, options);
}

/* wc measures in columns, by the C library's own idea of a character's width. */
TEST(text_fits_any_width_and_has_no_control_character)
{
	g_autoptr(GRand) r = seeded_random();

	write_awkward();
	for (const char *const *view = views; *view; view++) {
		int width = g_rand_int_range(r, 20, 100);
		const char *text =
			output_of("COLUMNS=%d sampctl report %s --view %s",
				  width, RECORDING, *view);
		const char *widest = output_of("LC_ALL=C.UTF-8 wc -L <%s",
					       scratch_file("text", text, -1));

		ASSERT_TRUE(g_utf8_validate(text, -1, NULL));
		EXPECT_MATCH("\\A[^\\x00-\\x09\\x0b-\\x1f]+\\z", text);
		EXPECT_WITHIN(1, width, g_ascii_strtod(widest, NULL));
	}
}

TEST(a_narrow_screen_keeps_the_names_of_threads)
{
	struct builder *b = builder_open(RECORDING);

	builder_run(b, builder_thread(b, 100, "fifteen-letters"), STATE_RUNNING,
		    .count = 3);
	builder_close(b);
	for (int width = 20; width <= 90; width += 10) {
		const char *text =
			output_of("COLUMNS=%d sampctl report %s -v threads",
				  width, RECORDING);

		EXPECT_MATCH(" fifteen-letters\n", text);
		EXPECT_EQ(width >= 60, !!strstr(text, "100%"));
		EXPECT_EQ(width >= 80, !!strstr(text, "tgid"));
	}
}

TEST(a_thread_with_an_empty_name_is_unnamed_everywhere)
{
	static const char *const naming[] = {
		"summary", "threads", "stacks", "samples",
		"waits",   "chains",  NULL,
	};
	struct builder *b = builder_open(RECORDING);
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "lock");

	builder_run(b, builder_thread(b, 100, ""), STATE_RUNNING, .count = 9,
		    .user_stack = builder_stack(b, "main:1"));
	builder_run(b, builder_thread(b, 101, "waiter"), STATE_SLEEPING,
		    .count = 9, .resource = lock);
	builder_hold(b, lock, 0, 9, 100);
	builder_close(b);
	for (const char *const *view = naming; *view; view++) {
		EXPECT_MATCH("\\[unnamed]",
			     report(g_strdup_printf("-n 0 -v %s", *view)));
		EXPECT_MATCH("\\[unnamed]",
			     report(g_strdup_printf("-n 0 -f json -v %s", *view)));
	}
	EXPECT_STREQ("[unnamed]", text_at(top_row("waits"), "holder"));
	EXPECT_EQ(100, number_at(top_row("threads --thread '[unnamed]'"), "tid"));
}

TEST(a_wait_that_gaps_cut_is_one_wait)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record part = {
		builder_thread(b, 100, "app"),
		STATE_SLEEPING,
		.count = 10,
		.resource = builder_resource(b, RESOURCE_MUTEX, "lock"),
		.since_ns = 1,
	};

	for (u64 tick = 0; tick < 300; tick += 100) {
		part.tick = tick;
		builder_put(b, RECORD_RUN, .run = part);
		if (tick < 200)
			builder_put(b, RECORD_GAP, .gap = { tick + 10, 90 });
	}
	b->clock.tick = 210;
	builder_close(b);
	EXPECT_MATCH("for 2.1 s, since 0.000 s", report("-v waits"));
	EXPECT_EQ(3, number_at(top_row("waits"), "count"));
	EXPECT_EQ(1, number_at(top_row("waits"), "whole_count"));
	EXPECT_WITHIN(2.09, 2.11,
		      number_at(top_row("waits"), "whole_typical_seconds"));
	EXPECT_WITHIN(2.09, 2.11,
		      number_at(top_row("waits --to 1s"), "longest_seconds"));
}

TEST(colour_only_on_a_terminal_and_without_no_color)
{
	const char *command =
		"script -qec 'sampctl report %s' /dev/null </dev/null";
	const char *on_terminal = g_strdup_printf(command, RECORDING);

	write_awkward();
	EXPECT_MATCH("\033\\[1m",
		     output_of("TERM=xterm NO_COLOR= %s", on_terminal));
	EXPECT_EQ(NULL, strchr(output_of("TERM=xterm NO_COLOR=1 %s", on_terminal),
			       '\033'));
	EXPECT_EQ(NULL, strchr(report(""), '\033'));
}

/* The cells of a line of CSV, as RFC 4180 has them. */
static GPtrArray *cells_of(const char *at)
{
	GPtrArray *cells = g_ptr_array_new();

	do {
		GString *cell = g_string_new(NULL);

		for (bool quoted = false; *at && (quoted || *at != ','); at++) {
			if (*at == '"' && !(quoted && at[1] == '"'))
				quoted = !quoted;
			else
				g_string_append_c(cell, *at == '"' ? *++at : *at);
		}
		g_ptr_array_add(cells, cell->str);
	} while (*at++);
	return cells;
}

static void check_csv_row(struct __test_metadata *_metadata,
			  const GPtrArray *header, const GPtrArray *cells,
			  json_t *row)
{
	ASSERT_EQ(header->len, cells->len);
	for (u32 i = 0; i < cells->len; i++) {
		json_t *value = json_object_get(row, header->pdata[i]);
		const char *cell = cells->pdata[i];

		ASSERT_NE(NULL, value);
		if (json_is_number(value)) {
			EXPECT_EQ(json_number_value(value),
				  g_ascii_strtod(cell, NULL));
			continue;
		}
		EXPECT_MATCH("\\A(?! *[-=+@])", cell);
		if (json_is_string(value))
			EXPECT_STREQ(json_string_value(value),
				     cell + (*cell == '\''));
	}
}

TEST(csv_says_what_json_does_and_holds_no_formula)
{
	write_awkward();
	for (const char *const *view = views; *view; view++) {
		char **lines =
			g_strsplit(report(g_strdup_printf("-f csv -v %s", *view)),
				   "\n", -1);
		json_t *rows = view == views ? json_pack("[o]", summary_json()) :
					       view_rows("%s", *view);

		ASSERT_NE(0U, json_array_size(rows));
		ASSERT_EQ(json_array_size(rows) + 2, g_strv_length(lines));
		for (size_t i = 0; i < json_array_size(rows); i++)
			check_csv_row(_metadata, cells_of(lines[0]),
				      cells_of(lines[i + 1]),
				      json_array_get(rows, i));
	}
}

TEST(every_field_is_documented)
{
	const char *manual = output_of("cat %s/../docs/reports.md", SOURCE_DIR);
	GString *fields = g_string_new(NULL);
	const char *key;
	json_t *summary, *value;

	write_awkward();
	for (const char *const *view = views; *view; view++)
		g_string_append(fields,
				output_of("sampctl report %s -f csv -v %s | sed -n 1p",
					  RECORDING, *view));
	g_string_append(fields, output_of("sampctl diff %s %s -f csv | sed -n 1p",
					  RECORDING, RECORDING));
	summary = summary_json();
	json_object_foreach(summary, key, value)
		g_string_append_printf(fields, "%s,", key);
	for (char **field = g_strsplit_set(fields->str, ",\n", -1); **field;
	     field++)
		EXPECT_STREQ(*field,
			     strstr(manual, g_strdup_printf("`%s`", *field)) ?
				     *field :
				     "");
}

TEST(frame_filters)
{
	write_awkward();
	EXPECT_STREQ("", stack_at(top_row("stacks --user"), "kernel_stack"));
	EXPECT_STREQ("", stack_at(top_row("stacks --kernel"), "user_stack"));
	EXPECT_STREQ("schedule",
		     text_at(top_row("functions --self"), "function"));
	EXPECT_STREQ("read", text_at(top_row("lines --self"), "function"));
	EXPECT_STREQ("leaf", text_at(top_row("functions --self --my-code ./app"),
				     "function"));
	EXPECT_EQ(1, number_at(top_row("lines --self --my-code app"),
			       "self_share"));
	EXPECT_MATCH("system call read\\(3, 0x7ffc00000000, -1\\)",
		     report("-v samples"));
}

TEST(a_seed_picks_the_same_samples_again)
{
	write_awkward();
	EXPECT_STREQ(report("-v samples -n 5 --seed 7"),
		     report("-v samples -n 5 --seed 7"));
	EXPECT_FALSE(json_equal(view_rows("samples -n 5 --seed 7"),
				view_rows("samples -n 5 --seed 8")));
}

TEST(times_leave_room_for_pauses)
{
	struct builder *b = builder_open(RECORDING);

	builder_run(b, builder_thread(b, 100, "app"), STATE_RUNNING,
		    .count = 200);
	b->clock.paused_ns = 5 * NSEC_PER_SEC;
	b->clock.resumed_tick = 100;
	builder_close(b);
	EXPECT_EQ(100, number_at(top_row("threads --to 4s"), "samples"));
	EXPECT_EQ(150, number_at(top_row("samples -n 0 --from 6.5s"), "tick"));
	EXPECT_MATCH("Paused for 5.0 s", report(""));
}

TEST(a_closed_pipe_is_quiet_and_a_full_disk_is_not)
{
	struct builder *b = builder_open(RECORDING);
	struct outcome *outcome;

	builder_run(b, builder_thread(b, 100, "app"), STATE_RUNNING,
		    .count = 20000);
	builder_close(b);
	outcome = run("trap '' PIPE; sampctl report - -v samples -n 0 <%s | head -1",
		      RECORDING);
	EXPECT_STREQ("20,000 samples\n", outcome->out);
	EXPECT_STREQ("", outcome->err);
	outcome = run("sampctl report %s >/dev/full", RECORDING);
	EXPECT_EQ(1, outcome->status);
	EXPECT_MATCH("No space left", outcome->err);
}

TEST(bad_usage_is_one_line_and_status_2)
{
	static const char *const mistakes[] = {
		"--view flames",
		"--format xml",
		"--state busy",
		"--from 2 --to 1",
		"--user --kernel",
		"--view callers",
		"--reverse",
		"-n many",
		"a b",
		NULL,
	};

	for (const char *const *options = mistakes; *options; options++) {
		struct outcome *outcome = run("sampctl report %s", *options);

		EXPECT_EQ(2, outcome->status);
		EXPECT_MATCH("\\Asampctl: .+\n\\z", outcome->err);
	}
}

TEST_HARNESS_MAIN
