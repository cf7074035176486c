// SPDX-License-Identifier: GPL-2.0
/* Tells each process's runtime by its frames, and whether its functions show. */
#include "output/runtime_advice.h"

#include <string.h>

#include "util/intern.h"
#include "waits/functions.h"

/* The first release of Python 3 with -X perf. */
#define PERF_MINOR 12

/* What a frame shows of its process. */
enum runtime_sign {
	SEEN_PYTHON = 1 << 0, /* The interpreter's loop. */
	SEEN_OLD_PYTHON = 1 << 1,
	SEEN_NODE = 1 << 2,
	SEEN_JVM = 1 << 3,
	/* V8's interpreter, in place of the function that it runs. */
	SEEN_BYTECODE = 1 << 4,
	SEEN_NAMED = 1 << 5, /* Generated code, which a perf map names. */
	SEEN_UNNAMED = 1 << 6,
	SEEN_CUT = 1 << 7, /* A stack ends in generated code. */
};

enum advice {
	ADVISE_NOTHING,
	ADVISE_PYTHON,
	ADVISE_NEWER_PYTHON,
	ADVISE_NODE,
	ADVISE_NODE_BYTECODE,
	ADVISE_JAVA,
	ADVISE_FRAME_POINTER,
	ADVISE_NO_FILE,
	NR_ADVICE,
};

static const char *const advice_texts[NR_ADVICE] = {
	[ADVISE_PYTHON] =
		"Python's own functions are not shown: run it with -X perf.",
	[ADVISE_NEWER_PYTHON] =
		"Python's own functions are not shown: that needs Python 3.12 or later, run with -X perf.",
	[ADVISE_NODE] =
		"JavaScript functions are not shown: run node with --perf-basic-prof --interpreted-frames-native-stack.",
	[ADVISE_NODE_BYTECODE] =
		"JavaScript functions that are not compiled yet are not shown: give node --interpreted-frames-native-stack too.",
	[ADVISE_JAVA] =
		"Java methods are not shown: run java with -XX:+PreserveFramePointer, and 'jcmd PID Compiler.perfmap' just before sampling.",
	[ADVISE_FRAME_POINTER] =
		"Java stacks are cut short: run java with -XX:+PreserveFramePointer.",
	[ADVISE_NO_FILE] =
		"Some code is in memory that no program or library backs, and has no names.",
};

struct process_signs {
	u32 key; /* Its tgid. */
	u32 signs;
};

/* Binaries are named "python3.11" and "libpython3.11.so.1.0". */
static bool is_old_python(const char *object)
{
	const char *version = strstr(object, "python");

	if (!version)
		return false;
	version += strlen("python");
	return *version == '2' ||
	       (g_str_has_prefix(version, "3.") &&
		g_ascii_strtoull(version + 2, NULL, 10) < PERF_MINOR);
}

static u8 signs_of_frame(const struct profile *p, const struct frame *frame)
{
	const struct object *object = profile_object(p, frame->object);

	if (object->kind == OBJECT_JIT)
		return frame->named ? SEEN_NAMED : SEEN_UNNAMED;
	if (object->kind != OBJECT_USER)
		return 0;
	if (function_is_among(frame->name, "PyEval_EvalFrame*"))
		return is_old_python(object->name) ? SEEN_OLD_PYTHON :
						     SEEN_PYTHON;
	if (function_is_among(object->name, "libjvm.so"))
		return SEEN_JVM;
	if (!function_is_among(object->name, "node nodejs libnode.so*"))
		return 0;
	return function_is_among(frame->name, "Builtins_InterpreterEntry*") ?
		       SEEN_NODE | SEEN_BYTECODE :
		       SEEN_NODE;
}

/* For each stack, the signs of all its frames. To be freed. */
static u8 *signs_of_stacks(const struct profile *p)
{
	g_autofree u8 *frames = g_new0(u8, p->frames->len);
	u8 *stacks = g_new0(u8, p->stacks->len);

	for (u32 id = 1; id < p->frames->len; id++)
		frames[id] = signs_of_frame(p, profile_frame(p, id));
	for (u32 id = 1; id < p->stacks->len; id++) {
		const struct stack *stack = profile_stack(p, id);

		stacks[id] = stacks[stack->caller] | frames[stack->frame];
		if (!stack->caller && stacks[id] & (SEEN_NAMED | SEEN_UNNAMED))
			stacks[id] |= SEEN_CUT;
	}
	return stacks;
}

static enum advice advice_for(u32 signs)
{
	if (signs & SEEN_NAMED && signs & SEEN_BYTECODE)
		return ADVISE_NODE_BYTECODE;
	if (signs & SEEN_NAMED)
		return signs & SEEN_JVM && signs & SEEN_CUT ?
			       ADVISE_FRAME_POINTER :
			       ADVISE_NOTHING;
	if (signs & SEEN_PYTHON)
		return ADVISE_PYTHON;
	if (signs & SEEN_OLD_PYTHON)
		return ADVISE_NEWER_PYTHON;
	if (signs & SEEN_NODE && signs & (SEEN_UNNAMED | SEEN_BYTECODE))
		return ADVISE_NODE;
	if (!(signs & SEEN_UNNAMED))
		return ADVISE_NOTHING;
	return signs & SEEN_JVM ? ADVISE_JAVA : ADVISE_NO_FILE;
}

void add_runtime_advice(GPtrArray *sentences, const struct selection *sel)
{
	const struct profile *p = sel->profile;
	struct intern *processes __destroy(intern) =
		intern_create_for(struct process_signs);
	g_autofree u8 *stacks = signs_of_stacks(p);
	bool given[NR_ADVICE] = {};

	for_each_run(sel, cursor) {
		u8 signs = stacks[cursor.whole.user_stack];
		struct process_signs *process;

		if (!signs)
			continue;
		process =
			intern_entry(processes,
				     &profile_thread(p, cursor.run.thread)->tgid);
		process->signs |= signs;
	}
	for (u32 id = 1; id <= intern_count(processes); id++) {
		const struct process_signs *process = intern_at(processes, id);

		given[advice_for(process->signs)] = true;
	}
	for (int advice = ADVISE_NOTHING + 1; advice < NR_ADVICE; advice++) {
		if (given[advice])
			g_ptr_array_add(sentences,
					g_strdup(advice_texts[advice]));
	}
}

bool note_is_of_missing_map(const struct profile *p,
			    const struct note_record *note)
{
	return profile_object(p, note->object)->kind == OBJECT_JIT &&
	       g_str_has_prefix(profile_string(p, note->text),
				"no names for generated code");
}
