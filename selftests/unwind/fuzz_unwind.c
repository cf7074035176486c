// SPDX-License-Identifier: GPL-2.0
/*
 * Unwinds arbitrary registers and stack bytes through real programs. The input
 * is 32-bit words, whose top bits can make them point at the stack or at code.
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stacks/describe.h"
#include "symbols/user_resolver.h"
#include "unwind/arch.h"
#include "util/clock.h"

#define REGION_SIZE (1 << 24)
#define STACK_START 0x70000000
/* The dictionary keeps every stack, so it has to go now and then. */
#define RUNS_PER_DICTIONARY 20000

static const char *const programs[] = { "chain.static", "chain.musl-static",
					"chain.32", "gopher.stripped" };

static struct range code[G_N_ELEMENTS(programs)];
static struct dictionary *dict;
static struct frame_builder *builder;
static struct tracker *tracker;
static struct user_resolver *user;

static void map_programs(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
		g_autofree char *path = g_build_filename(BUILD_DIR,
							 "stacks/programs",
							 programs[i], NULL);
		void *at = (void *)((i + 16) * REGION_SIZE);
		int fd = open(path, O_RDONLY);
		off_t size = lseek(fd, 0, SEEK_END);

		g_assert_true(mmap(at, size, PROT_READ | PROT_EXEC,
				   MAP_PRIVATE | MAP_FIXED_NOREPLACE, fd,
				   0) == at);
		code[i] = (struct range){ .start = (u64)at,
					  .end = (u64)at + size };
		close(fd);
	}
}

static void start_afresh(void)
{
	if (user) {
		user_resolver_destroy(user);
		tracker_destroy(tracker);
		frame_builder_destroy(builder);
		dictionary_destroy(dict);
	} else {
		map_programs();
	}
	dict = dictionary_create(&nowhere);
	builder = frame_builder_create(&(struct symbol_options){}, dict, NULL);
	tracker = tracker_create(false);
	user = user_resolver_create(builder, tracker, NULL);
}

static u64 expand(const u8 *bytes)
{
	u32 word, tag;

	memcpy(&word, bytes, sizeof(word));
	tag = word >> 29;
	if (tag < G_N_ELEMENTS(code))
		return code[tag].start + word % (code[tag].end - code[tag].start);
	return tag == G_N_ELEMENTS(code) ? STACK_START + word % 4096 :
					   (u64)(s32)(word << 3);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const size_t nr_regs = arch_x86_64.nr_regs, nr_words = size / sizeof(u32);
	struct user_capture capture = { getpid(), getpid(), now_ns(),
					.nr_regs = nr_regs };
	g_autofree u8 *stack = NULL;
	enum stack_quality quality;
	u64 regs[MAX_REGS];
	size_t word_size;
	static u32 runs;

	if (nr_words < nr_regs)
		return 0;
	if (runs++ % RUNS_PER_DICTIONARY == 0)
		start_afresh();
	capture.compat = size & 1;
	capture.capped = size & 2;
	word_size = capture.compat ? sizeof(u32) : sizeof(u64);
	capture.stack_size = (nr_words - nr_regs) * word_size;
	capture.stack = stack = g_malloc(capture.stack_size);
	capture.regs = regs;
	for (size_t i = 0; i < nr_words; i++) {
		u64 value = expand(data + i * sizeof(u32));

		if (i < nr_regs)
			regs[i] = value;
		else
			memcpy(stack + (i - nr_regs) * word_size, &value,
			       word_size);
	}
	regs[arch_x86_64.sp] = STACK_START;
	if (data[0] & 1) {
		capture.interrupted_sp = regs[0];
		capture.interrupted_size = capture.stack_size / 2;
		capture.stack_size -= capture.interrupted_size;
	}

	/* The first frame is always known, and only a cap gives STACK_CAPPED. */
	g_assert_true(user_resolver_stack(user, &capture, &quality));
	g_assert_true(quality != STACK_CAPPED || capture.capped);
	return 0;
}
