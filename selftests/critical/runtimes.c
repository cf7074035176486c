// SPDX-License-Identifier: GPL-2.0
/* What the summary says of runtimes that hide their programs' functions. */
#include "lib/builder.h"
#include "lib/frames.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define MAP "/tmp/perf-100.map"

/* Frames as sampctl names them in the real runtimes. */
static const struct made_up_frame
	c_main = { OBJECT_USER, "/bin/app", .function = "main" },
	old_eval = { OBJECT_USER, "/usr/bin/python3.9",
		     .function = "_PyEval_EvalFrameDefault" },
	new_eval = { OBJECT_USER, "/lib/libpython3.12.so.1.0",
		     .function = "_PyEval_EvalFrameDefault" },
	node_start = { OBJECT_USER, "/usr/bin/node", .function = "node::Start" },
	bytecode = { OBJECT_USER, "/usr/bin/node",
		     .function = "Builtins_InterpreterEntryTrampoline" },
	java_call = { OBJECT_USER, "/jdk/libjvm.so",
		      .function = "JavaCalls::call_helper" },
	named = { OBJECT_JIT, MAP, .function = "take_orders" },
	unnamed = { OBJECT_JIT, MAP, .offset = 0x7000 };

/*
 * The notes on a process with these frames, outermost first. A NULL begins
 * another stack.
 */
#define NOTES(...)                                                            \
	notes_on((const struct made_up_frame *[]){ __VA_ARGS__, NULL },       \
		 G_N_ELEMENTS(((const struct made_up_frame *[]){ __VA_ARGS__, \
								 NULL })))

static const char *notes_on(const struct made_up_frame **frames, size_t count)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, BUILDER_TGID, "app"), stack = 0;
	struct object_record map = { OBJECT_JIT, .path = builder_string(b, MAP) };

	for (size_t i = 0; i < count; i++) {
		if (!frames[i])
			builder_run(b, thread, STATE_RUNNING, .count = 10,
				    .user_stack = stack);
		stack = frames[i] ? frames_push(b->dict, stack, frames[i]) : 0;
		/* As released versions have it in their recordings. */
		if (frames[i] == &unnamed)
			dictionary_note(
				b->dict, dictionary_object(b->dict, &map),
				"no names for generated code: " MAP
				" is missing (node --perf-basic-prof and jcmd PID Compiler.perfmap write it)");
	}
	builder_close(b);
	return output_of("sampctl report %s --format json | jq -j '.notes | join(\"\\n\")'",
			 RECORDING);
}

TEST(python_is_told_its_flag_if_it_has_one)
{
	EXPECT_MATCH("\\APython.*: run it with -X perf.\\z", NOTES(&new_eval));
	EXPECT_MATCH("\\APython.*needs Python 3.12.*\\z", NOTES(&old_eval));
	EXPECT_STREQ("", NOTES(&new_eval, &named, &new_eval));
}

TEST(node_is_told_the_flags_that_it_lacks)
{
	const char *both =
		"\\AJavaScript.*node with --perf-basic-prof --interpreted-frames-native-stack.\\z";

	EXPECT_MATCH(both, NOTES(&node_start, &bytecode));
	EXPECT_MATCH(both, NOTES(&node_start, &unnamed));
	EXPECT_MATCH("\\AJavaScript.*node --interpreted-frames-native-stack too.\\z",
		     NOTES(&node_start, &bytecode, &named));
	EXPECT_STREQ("", NOTES(&node_start, &named));
	/* No script runs in an idle event loop, so there is nothing to miss. */
	EXPECT_STREQ("", NOTES(&node_start));
}

TEST(java_is_told_of_its_map_and_its_frame_pointer)
{
	EXPECT_MATCH("\\AJava methods.*PreserveFramePointer.*Compiler.perfmap.*\\z",
		     NOTES(&java_call, &unnamed));
	EXPECT_MATCH("\\AJava stacks are cut short.*PreserveFramePointer.\\z",
		     NOTES(&java_call, &named, NULL, &named));
	EXPECT_STREQ("", NOTES(&java_call, &named));
}

TEST(an_interpreter_counts_as_the_function_that_it_runs)
{
	json_t *summary;

	NOTES(&new_eval, &named, &new_eval, NULL, &new_eval, &named, &new_eval,
	      NULL, &c_main);
	summary = summary_json();
	EXPECT_MATCH("67% of that in take_orders", text_at(summary, "headline"));
	EXPECT_STREQ("take_orders",
		     text_at(top_row("critical --self"), "function"));
}

TEST(a_c_program_hears_nothing_of_jits)
{
	EXPECT_STREQ("", NOTES(&c_main));
	EXPECT_MATCH("\\ASome code is in memory that no program or library backs, and has no names.\\z",
		     NOTES(&c_main, &unnamed));
}

TEST_HARNESS_MAIN
