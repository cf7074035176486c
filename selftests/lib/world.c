// SPDX-License-Identifier: GPL-2.0
/* Steps each thread through random runs, one tick at a time. */
#include "lib/world.h"

#include "lib/builder.h"
#include "lib/frames.h"

#define PERIOD_NS (NSEC_PER_SEC / WORLD_HZ)
#define DRAIN_TICKS 10
#define OUTSIDER_TID 77

static const char *const thread_names[] = {
	"main",	       "worker 1",    "a;b",	"</script><b>",
	"=1+1",	       "#hash",	      "x",	"two\nlines",
	"\x1b[31mred", "cut\xe2\x82", "p) 5/6", "\"\\\u00e9",
};

static const char *const leaf_names[] = {
	"compute",
	"std::map<int, char>::at(int const&)",
	"<[u8; 4] as core::fmt::Debug>::fmt",
	"</script><img src=x onerror=alert(1)>",
};

struct simulated_thread {
	u32 number; /* 0 before its birth. */
	u32 tid;
	char *name;
	u64 birth;
	u64 death;
	struct run_record run;
	GString *stack;
	bool open;
};

struct simulation {
	struct world *world;
	GRand *random;
	struct sink *sink;
	struct dictionary *dict;
	u32 nr_born;
	u64 tick;
};

static u32 below(struct simulation *sim, u64 limit)
{
	return g_rand_int_range(sim->random, 0, (s32)limit);
}

static void call(struct simulation *sim, struct simulated_thread *thread,
		 enum object_kind kind, const char *function)
{
	bool kernel = kind == OBJECT_KERNEL;
	u32 *stack = kernel ? &thread->run.kernel_stack : &thread->run.user_stack;
	struct made_up_frame frame = {
		.kind = kind,
		.path = kernel ? "kernel" : "/opt/my app",
		.function = function,
		.offset = g_str_hash(function) + thread->tid % 2,
		.file = "app.c",
		.line = 1 + thread->tid % 2,
	};

	*stack = frames_push(sim->dict, *stack, &frame);
	g_string_append_printf(thread->stack, "%s%s%s",
			       thread->stack->len ? "\t" : "", function,
			       kernel		  ? "_[k]" :
			       kind == OBJECT_JIT ? "_[j]" :
						    "");
}

static void enter(struct simulation *sim, struct simulated_thread *thread,
		  const char *leaf)
{
	thread->run.quality = below(sim, 20) ? STACK_WHOLE : STACK_CAPPED;
	if (thread->run.quality == STACK_WHOLE)
		call(sim, thread, OBJECT_USER, "main");
	else
		g_string_append(thread->stack, "[truncated]");
	for (u32 i = below(sim, sim->world->depth + 1); i; i--)
		call(sim, thread, OBJECT_USER, "descend");
	call(sim, thread, below(sim, 10) ? OBJECT_USER : OBJECT_JIT, leaf);
}

static void block(struct simulation *sim, struct simulated_thread *thread,
		  const char *function, u64 count)
{
	struct run_record *run = &thread->run;

	run->state = below(sim, 3) ? STATE_SLEEPING : STATE_UNINTERRUPTIBLE;
	run->count = count;
	run->resource = 1;
	run->since_ns = (s64)(run->tick * PERIOD_NS);
	enter(sim, thread, function);
	call(sim, thread, OBJECT_KERNEL, "futex_wait");
	call(sim, thread, OBJECT_KERNEL, "schedule");
}

static void begin_run(struct simulation *sim, struct simulated_thread *thread)
{
	const struct world *world = sim->world;
	struct run_record *run = &thread->run;

	*run = (struct run_record){ thread->number, .tick = sim->tick,
				    .count = 1 };
	g_string_truncate(thread->stack, 0);
	if (thread->tid >= WORLD_TGID + world->nr_threads) {
		block(sim, thread, "parked", world->ticks);
	} else if (!below(sim, 50)) {
		run->state = STATE_LOST;
		g_string_append(thread->stack, "[lost]");
	} else if (below(sim, 2)) {
		run->state = below(sim, 4) ? STATE_RUNNING : STATE_RUNNABLE;
		enter(sim, thread,
		      leaf_names[below(sim, G_N_ELEMENTS(leaf_names))]);
	} else if (world->stall_odds && !below(sim, world->stall_odds)) {
		block(sim, thread, "stall", 1 + below(sim, 4 * WORLD_HZ));
	} else {
		block(sim, thread, "nap", 1 + below(sim, WORLD_HZ / 10));
	}
	run->count = MIN(run->count, thread->death - run->tick);
}

static void end_run(struct simulation *sim, struct simulated_thread *thread)
{
	struct run_record *run = &thread->run;

	if (run->resource && sim->tick < thread->death) {
		run->wake.time_ns = sim->tick * PERIOD_NS;
		run->wake.kind = below(sim, 2) ? WAKER_TIMER : WAKER_THREAD;
	}
	if (run->wake.kind == WAKER_THREAD) {
		u32 tid = thread->tid == WORLD_TGID ? OUTSIDER_TID : WORLD_TGID;

		run->wake.waker = (struct thread_ref){
			tid, tid, dictionary_string(sim->dict, "waker")
		};
		sim->world->nr_wakers++;
	}
	if (thread->open)
		builder_put(sim, RECORD_CLOSE,
			    .close = { thread->number, run->count, run->wake });
	else
		builder_put(sim, RECORD_RUN, .run = *run);
	thread->open = false;
}

static u32 pick_name(struct simulation *sim, struct simulated_thread *thread,
		     u32 index)
{
	g_free(thread->name);
	thread->name = index < G_N_ELEMENTS(thread_names) ?
			       g_strdup(thread_names[index]) :
			       g_strdup_printf("pool-%u", index);
	return dictionary_string(sim->dict, thread->name);
}

static void step(struct simulation *sim, struct simulated_thread *thread)
{
	struct world *world = sim->world;
	u32 index = thread->tid - WORLD_TGID;

	if (sim->tick < thread->birth || sim->tick > thread->death)
		return;
	if (sim->tick == thread->birth) {
		u32 name = pick_name(sim, thread, index);

		thread->number = ++sim->nr_born;
		builder_put(sim, RECORD_THREAD,
			    .thread = { thread->tid, WORLD_TGID, 0, name,
					sim->tick });
		begin_run(sim, thread);
	} else if (sim->tick == thread->run.tick + thread->run.count) {
		end_run(sim, thread);
		if (sim->tick == thread->death) {
			builder_put(sim, RECORD_EXIT,
				    .exit = { thread->number, sim->tick });
			return;
		}
		begin_run(sim, thread);
	}
	if (index % 4 == 3 && index < world->nr_threads && !below(sim, 200)) {
		u32 name = pick_name(sim, thread, 6 + below(sim, 14));

		builder_put(sim, RECORD_RENAME,
			    .rename = { thread->number, name, sim->tick });
	}
	if (world->on_sample)
		world->on_sample(world, thread->tid, thread->name,
				 thread->run.state, thread->stack->str);
}

/* Reports the ticks before the present one. */
static void drain(struct simulation *sim, struct simulated_thread *threads,
		  u32 count)
{
	u64 from = (sim->tick - 1) / DRAIN_TICKS * DRAIN_TICKS;
	struct thread_ref holder = { WORLD_TGID + below(sim, count), WORLD_TGID,
				     0 };

	for (struct simulated_thread *thread = threads;
	     thread < threads + count; thread++) {
		struct run_record run = thread->run;

		if (!thread->number || thread->open || run.tick >= sim->tick ||
		    sim->tick >= thread->death)
			continue;
		run.flags |= RUN_OPEN;
		run.count = sim->tick - run.tick;
		thread->open = true;
		builder_put(sim, RECORD_RUN, .run = run);
	}
	builder_put(sim, RECORD_HOLD,
		    .hold = { 1, from, sim->tick - from, holder });
	builder_put(sim, RECORD_CLOCK,
		    .clock = { sim->tick, sim->tick * PERIOD_NS });
}

static struct simulated_thread *create_threads(struct simulation *sim, u32 count)
{
	struct simulated_thread *threads = g_new0(struct simulated_thread, count);
	u64 ticks = sim->world->ticks;

	for (u32 i = 0; i < count; i++) {
		struct simulated_thread *thread = &threads[i];

		thread->tid = WORLD_TGID + i;
		thread->death = ticks;
		thread->stack = g_string_new(NULL);
		if (i % 3 == 2 && i < sim->world->nr_threads) {
			thread->birth = below(sim, ticks - 1);
			thread->death -= below(sim, ticks - thread->birth);
		}
	}
	return threads;
}

void world_play(struct world *world, GRand *random, struct sink *sink)
{
	struct dictionary *dict __destroy(dictionary) = dictionary_create(sink);
	struct simulation sim = { world, random, sink, dict, 0, 0 };
	u32 count = world->nr_threads + world->nr_sleepers;
	g_autofree struct simulated_thread *threads = create_threads(&sim, count);

	builder_put(&sim, RECORD_SESSION,
		    .session = { WORLD_HZ, 1024, 2, NSEC_PER_SEC, "6.1",
				 "x86_64" });
	builder_put(&sim, RECORD_TARGET,
		    .target = { WORLD_TGID,
				dictionary_string(dict, "</title>app") });
	builder_put(&sim, RECORD_RESOURCE,
		    .resource = { .kind = RESOURCE_MUTEX,
				  dictionary_string(dict, "db_lock") });
	for (; sim.tick + world->unended <= world->ticks; sim.tick++) {
		for (u32 i = 0; i < count; i++)
			step(&sim, &threads[i]);
		if (sim.tick &&
		    (sim.tick % DRAIN_TICKS == 0 || sim.tick == world->ticks))
			drain(&sim, threads, count);
	}
	if (!world->unended)
		builder_put(&sim, RECORD_END, .note = {});
	for (u32 i = 0; i < count; i++) {
		g_string_free(threads[i].stack, true);
		g_free(threads[i].name);
	}
}
