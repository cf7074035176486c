// SPDX-License-Identifier: GPL-2.0
/*
 * report_bench [CAPTURES...]
 *
 * Times each view of sampctl report, natively, on a made-up recording of that
 * many captures (default: a million, then ten million). 64 threads take turns
 * to run, to queue for one of 16 locks, and to read from one of 1,000 sockets,
 * on 20,000 stacks that are 10 to 30 frames deep. Each wait has its arguments
 * and its waker, and each lock its holders.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/builder.h"
#include "lib/process.h"
#include "lib/scratch.h"

#define THREADS 64
#define LOCKS 16
#define SOCKETS 1000
#define STACKS 20000
#define WAIT_STACKS 200

static const char *const views[] = {
	"summary",
	"threads",
	"lines",
	"functions",
	"tree",
	"stacks",
	"samples",
	"waits",
	"chains",
	"critical",
	"callees --function f0",
};

static u32 random_stack(struct builder *b, GRand *r)
{
	g_autoptr(GString) frames = g_string_new("f0:1");
	u32 function = 0;

	for (int depth = g_rand_int_range(r, 10, 30); depth; depth--) {
		u32 call = g_rand_int_range(r, 0, 4) ? 0 :
						       g_rand_int_range(r, 1, 4);

		function = (function * 7 + call + 1) % 3001;
		g_string_append_printf(frames, " f%u:%u", function,
				       function * 10 + call + 1);
	}
	return builder_stack(b, frames->str);
}

static u32 random_tid(GRand *r)
{
	return BUILDER_TGID + g_rand_int_range(r, 1, THREADS + 1);
}

static void add_capture(struct builder *b, GRand *r, u32 thread,
			const u32 *stacks, const struct run_record *wait)
{
	struct run_record run = { .state = STATE_RUNNING, .count = 1 };
	int site = g_rand_int_range(r, 0, WAIT_STACKS);

	run.user_stack = stacks[g_rand_int_range(r, 0, STACKS)];
	if (g_rand_boolean(r)) {
		run = *wait;
		run.count = g_rand_int_range(r, 1, 7);
		run.user_stack = stacks[site];
		run.resource =
			1 + (site % 2 ? site / 2 % LOCKS :
					LOCKS + g_rand_int_range(r, 0, SOCKETS));
		run.args[1] = 0x7f0000000000 + 64 * (u64)run.resource;
		run.wake.waker.tid = random_tid(r);
	}
	run.thread = thread;
	builder_add(b, run);
}

static void write_recording(const char *path, long captures)
{
	g_autoptr(GRand) r = seeded_random();
	struct builder *b = builder_open(path);
	g_autofree u32 *stacks = g_new(u32, STACKS);
	struct run_record wait = {
		.state = STATE_SLEEPING,
		.kernel_stack = builder_kernel_stack(
			b, "do_syscall_64 do_futex futex_wait schedule"),
		.syscall = builder_string(b, "read"),
		.nr_args = 3,
		.wake.kind = WAKER_THREAD,
	};

	for (int i = 0; i < STACKS; i++)
		stacks[i] = random_stack(b, r);
	for (int i = 1; i <= THREADS; i++)
		builder_thread(b, BUILDER_TGID + i, i % 8 ? "worker" : "flusher");
	for (int i = 0; i < LOCKS + SOCKETS; i++)
		builder_resource(b, i < LOCKS ? RESOURCE_MUTEX : RESOURCE_SOCKET,
				 "thing");

	for (u64 tick = 0; captures > 0; tick++) {
		for (u32 lock = 1; lock <= LOCKS && tick % 8 == 0; lock++)
			builder_hold(b, lock, tick, 8, random_tid(r));
		for (u32 thread = 1; thread <= THREADS; thread++) {
			if (g_array_index(b->next_ticks, u64, thread) == tick &&
			    captures-- > 0)
				add_capture(b, r, thread, stacks, &wait);
		}
	}
	builder_close(b);
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void measure(long captures)
{
	const char *path = scratch_path("bench.data");

	write_recording(path, captures);
	for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
		gint64 start = g_get_monotonic_time();
		pid_t pid =
			spawn(SOURCE_DIR
			      "/../ctl/sampctl report %s --view %s >/dev/null",
			      path, views[i]);
		struct rusage usage;
		int status;

		if (wait4(pid, &status, 0, &usage) != pid || status)
			g_error("--view %s failed", views[i]);
		printf("%10ld %8.2f %8.2f %8ld  %s\n", captures,
		       (double)(g_get_monotonic_time() - start) / 1e6,
		       seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
		       usage.ru_maxrss >> 10, views[i]);
		fflush(stdout);
	}
	if (!getenv("KEEP"))
		remove(path);
}

int main(int argc, char **argv)
{
	puts("  captures   wall s    CPU s      MiB  view");
	for (int i = 1; i < argc; i++)
		measure(strtol(argv[i], NULL, 10));
	if (argc == 1) {
		measure(1000000);
		measure(10000000);
	}
	return 0;
}
