// SPDX-License-Identifier: GPL-2.0
/*
 * Feeds sampctl's unwinder captures that are taken with ptrace, so that it can be
 * tested without the module. Prints "QUALITY root;...;leaf" for each, and notes.
 */
#include <elf.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "recording/writer.h"
#include "stacks/describe.h"
#include "stacks/traced.h"
#include "symbols/user_resolver.h"
#include "util/clock.h"

struct inspection {
	struct symbol_options symbols;
	u32 tgid;
	long steps;
	size_t cap;
	bool lines;
	bool one_stack;
	u64 variable;
	const char *output;

	struct sink sink;
	struct writer *writer;
	struct dictionary *dict;
	struct user_resolver *user;
	u32 nr_threads;
};

static void put(struct sink *sink, const struct record *record)
{
	struct inspection *in = container_of(sink, struct inspection, sink);

	if (record->type == RECORD_NOTE)
		printf("note: %s\n",
		       dictionary_text(in->dict, record->note.text));
	if (in->writer)
		sink_put(writer_sink(in->writer), record);
}

#define PUT(in, ...) put(&(in)->sink, &(struct record){ __VA_ARGS__ })

static void record_sample(struct inspection *in, u32 tid, u32 stack, u32 quality)
{
	u32 name = dictionary_string(in->dict, "thread");
	u32 thread = ++in->nr_threads;

	PUT(in, RECORD_THREAD, .thread = { tid, in->tgid, .name = name });
	PUT(in, RECORD_RUN,
	    .run = { thread, STATE_SLEEPING, .count = 1, .user_stack = stack,
		     .quality = quality });
	PUT(in, RECORD_EXIT, .exit = { thread, 1 });
}

static void inspect(struct inspection *in, u32 tid)
{
	g_autofree struct user_capture *capture =
		traced_capture(in->tgid, tid, in->cap);
	enum stack_quality quality;
	g_autofree char *text = NULL;
	u32 stack;

	/* The search is too slow to make at every step. */
	if (!in->one_stack && !in->steps)
		traced_add_goroutine(capture, in->cap);
	stack = user_resolver_stack(in->user, capture, &quality);
	text = describe_stack(in->dict, stack, in->lines);
	printf("%s %s\n", describe_quality(quality), text);
	record_sample(in, tid, stack, quality);
}

static void inspect_thread(struct inspection *in, long tid)
{
	long signal = 0;
	int status;

	if (!traced_seize(tid))
		return;
	for (long step = 0;; step++) {
		if (waitpid(tid, &status, __WALL) < 0)
			err(EXIT_FAILED, "thread %ld", tid);
		signal = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);
		inspect(in, tid);
		if (step == in->steps)
			break;
		ptrace(PTRACE_SINGLESTEP, tid, 0, signal);
	}
	ptrace(PTRACE_DETACH, tid, 0, signal);
}

static void inspect_process(struct inspection *in)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/task", in->tgid);
	g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
	g_autofree char *variable = NULL;
	const char *name;

	PUT(in, RECORD_SESSION,
	    .session = { 100, .kernel_release = "", .arch = "x86_64" });
	while (tasks && (name = g_dir_read_name(tasks)))
		inspect_thread(in, strtol(name, NULL, 10));
	PUT(in, RECORD_CLOCK, .clock = { 1, NSEC_PER_SEC / 100 });
	PUT(in, .type = RECORD_END);
	if (in->variable) {
		variable = user_resolver_variable(in->user, in->tgid, now_ns(),
						  in->variable);
		printf("variable: %s\n", variable ?: "none");
	}
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct inspection *in = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &in->symbols;
	else if (key == ARGP_KEY_ARG)
		in->tgid = strtoul(arg, NULL, 0);
	else if (key == 's')
		in->steps = strtol(arg, NULL, 0);
	else if (key == 'c')
		in->cap = strtoul(arg, NULL, 0);
	else if (key == 'v')
		in->variable = strtoull(arg, NULL, 0);
	else if (key == 'l')
		in->lines = true;
	else if (key == '1')
		in->one_stack = true;
	else if (key == 'f')
		in->symbols.one_tick = true;
	else if (key == 'o')
		in->output = arg;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option options[] = {
	{ "steps", 's', "N", 0, "Also after each of N instructions", 0 },
	{ "cap", 'c', "BYTES", 0, "Copy no more of a stack", 0 },
	{ "variable", 'v', "ADDRESS", 0, "Name this variable", 0 },
	{ "lines", 'l', NULL, 0, "Print files, lines and their text", 0 },
	{ "one-stack", '1', NULL, 0,
	  "Do not copy the stack of a goroutine that is in C", 0 },
	{ "few-frames", 'f', NULL, 0, "Load DWARF in part, as a snapshot does",
	  0 },
	{ "output", 'o', "FILE", 0, "Write a recording", 0 },
	{}
};

static void interrupt(int number G_GNUC_UNUSED)
{
	jobs_interrupt();
}

int main(int argc, char **argv)
{
	const struct argp_child children[] = { { .argp = &symbol_argp }, {} };
	const struct argp argp = { options, parse_option, "PID",
				   .children = children };
	struct inspection in = { .cap = 128 << 10, .sink = { put } };
	struct dictionary *dict __destroy(dictionary) =
		dictionary_create(&in.sink);
	struct writer *writer __destroy(writer) = NULL;
	struct frame_builder *builder __destroy(frame_builder) = NULL;
	g_autoptr(GError) error = NULL;
	struct tracker *tracker;

	argp_parse(&argp, argc, argv, 0, NULL, &in);
	signal(SIGINT, interrupt);
	builder = frame_builder_create(&in.symbols, dict, &error);
	if (builder && in.output)
		writer = writer_create(in.output, &error);
	if (error)
		return error_report(error);

	tracker = tracker_create(false);
	in.dict = dict;
	in.writer = writer;
	in.user = user_resolver_create(builder, tracker, NULL);
	inspect_process(&in);
	user_resolver_destroy(in.user);
	tracker_destroy(tracker);
	return EXIT_DONE;
}
