// SPDX-License-Identifier: GPL-2.0
#include "lib/world.h"

#include "recording/dictionary.h"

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

struct actor {
	u32 number; /* 0 before its birth. */
	u32 tid;
	char *name;
	u64 birth;
	u64 death;
	struct run_record run;
	GString *stack;
	bool open;
};

struct stage {
	struct world *world;
	GRand *random;
	struct sink *sink;
	struct dictionary *dict;
	u32 nr_born;
	u64 tick;
};

#define PUT(stage, kind, ...) \
	sink_put((stage)->sink, &(struct record){ kind, __VA_ARGS__ })

static u32 below(struct stage *stage, u64 limit)
{
	return g_rand_int_range(stage->random, 0, (s32)limit);
}

static void call(struct stage *stage, struct actor *actor,
		 enum object_kind kind, const char *function)
{
	struct dictionary *dict = stage->dict;
	bool kernel = kind == OBJECT_KERNEL;
	u32 *stack = kernel ? &actor->run.kernel_stack : &actor->run.user_stack;
	struct object_record object = {
		.kind = kind,
		.path = dictionary_string(dict, kernel ? "kernel" : "/opt/my app"),
	};
	struct frame_record frame = {
		.object = dictionary_object(dict, &object),
		.function = dictionary_string(dict, function),
		.file = dictionary_string(dict, "app.c"),
		.line = 1 + actor->tid % 2,
		.offset = g_str_hash(function) + actor->tid % 2,
	};

	*stack = dictionary_stack(dict, *stack, dictionary_frame(dict, &frame));
	g_string_append_printf(actor->stack, "%s%s%s",
			       actor->stack->len ? "\t" : "", function,
			       kernel		  ? "_[k]" :
			       kind == OBJECT_JIT ? "_[j]" :
						    "");
}

static void enter(struct stage *stage, struct actor *actor, const char *leaf)
{
	actor->run.quality = below(stage, 20) ? STACK_WHOLE : STACK_CAPPED;
	if (actor->run.quality == STACK_WHOLE)
		call(stage, actor, OBJECT_USER, "main");
	else
		g_string_append(actor->stack, "[truncated]");
	for (u32 i = below(stage, stage->world->depth + 1); i; i--)
		call(stage, actor, OBJECT_USER, "descend");
	call(stage, actor, below(stage, 10) ? OBJECT_USER : OBJECT_JIT, leaf);
}

static void block(struct stage *stage, struct actor *actor,
		  const char *function, u64 count)
{
	struct run_record *run = &actor->run;

	run->state = below(stage, 3) ? STATE_SLEEPING : STATE_UNINTERRUPTIBLE;
	run->count = count;
	run->resource = 1;
	run->since_ns = (s64)(run->tick * PERIOD_NS);
	enter(stage, actor, function);
	call(stage, actor, OBJECT_KERNEL, "futex_wait");
	call(stage, actor, OBJECT_KERNEL, "schedule");
}

static void begin_run(struct stage *stage, struct actor *actor)
{
	const struct world *world = stage->world;
	struct run_record *run = &actor->run;

	*run = (struct run_record){ actor->number, .tick = stage->tick,
				    .count = 1 };
	g_string_truncate(actor->stack, 0);
	if (actor->tid >= WORLD_TGID + world->nr_threads) {
		block(stage, actor, "parked", world->ticks);
	} else if (!below(stage, 50)) {
		run->state = STATE_LOST;
		g_string_append(actor->stack, "[lost]");
	} else if (below(stage, 2)) {
		run->state = below(stage, 4) ? STATE_RUNNING : STATE_RUNNABLE;
		enter(stage, actor,
		      leaf_names[below(stage, G_N_ELEMENTS(leaf_names))]);
	} else if (world->stall_odds && !below(stage, world->stall_odds)) {
		block(stage, actor, "stall", 1 + below(stage, 4 * WORLD_HZ));
	} else {
		block(stage, actor, "nap", 1 + below(stage, WORLD_HZ / 10));
	}
	run->count = MIN(run->count, actor->death - run->tick);
}

static void end_run(struct stage *stage, struct actor *actor)
{
	struct run_record *run = &actor->run;

	if (run->resource && stage->tick < actor->death) {
		run->wake.time_ns = stage->tick * PERIOD_NS;
		run->wake.kind = below(stage, 2) ? WAKER_TIMER : WAKER_THREAD;
	}
	if (run->wake.kind == WAKER_THREAD) {
		u32 tid = actor->tid == WORLD_TGID ? OUTSIDER_TID : WORLD_TGID;

		run->wake.waker = (struct thread_ref){
			tid, tid, dictionary_string(stage->dict, "waker")
		};
		stage->world->nr_wakers++;
	}
	if (actor->open)
		PUT(stage, RECORD_CLOSE,
		    .close = { actor->number, run->count, run->wake });
	else
		PUT(stage, RECORD_RUN, .run = *run);
	actor->open = false;
}

static u32 pick_name(struct stage *stage, struct actor *actor, u32 index)
{
	g_free(actor->name);
	actor->name = index < G_N_ELEMENTS(thread_names) ?
			      g_strdup(thread_names[index]) :
			      g_strdup_printf("pool-%u", index);
	return dictionary_string(stage->dict, actor->name);
}

static void act(struct stage *stage, struct actor *actor)
{
	struct world *world = stage->world;
	u32 index = actor->tid - WORLD_TGID;

	if (stage->tick < actor->birth || stage->tick > actor->death)
		return;
	if (stage->tick == actor->birth) {
		u32 name = pick_name(stage, actor, index);

		actor->number = ++stage->nr_born;
		PUT(stage, RECORD_THREAD,
		    .thread = { actor->tid, WORLD_TGID, 0, name, stage->tick });
		begin_run(stage, actor);
	} else if (stage->tick == actor->run.tick + actor->run.count) {
		end_run(stage, actor);
		if (stage->tick == actor->death) {
			PUT(stage, RECORD_EXIT,
			    .exit = { actor->number, stage->tick });
			return;
		}
		begin_run(stage, actor);
	}
	if (index % 4 == 3 && index < world->nr_threads && !below(stage, 200)) {
		u32 name = pick_name(stage, actor, 6 + below(stage, 14));

		PUT(stage, RECORD_RENAME,
		    .rename = { actor->number, name, stage->tick });
	}
	if (world->witness)
		world->witness(world, actor->tid, actor->name, actor->run.state,
			       actor->stack->str);
}

/* Reports the ticks before the present one. */
static void drain(struct stage *stage, struct actor *actors, u32 count)
{
	u64 from = (stage->tick - 1) / DRAIN_TICKS * DRAIN_TICKS;
	struct thread_ref holder = { WORLD_TGID + below(stage, count),
				     WORLD_TGID, 0 };

	for (struct actor *actor = actors; actor < actors + count; actor++) {
		struct run_record run = actor->run;

		if (!actor->number || actor->open || run.tick >= stage->tick ||
		    stage->tick >= actor->death)
			continue;
		run.flags |= RUN_OPEN;
		run.count = stage->tick - run.tick;
		actor->open = true;
		PUT(stage, RECORD_RUN, .run = run);
	}
	PUT(stage, RECORD_HOLD, .hold = { 1, from, stage->tick - from, holder });
	PUT(stage, RECORD_CLOCK,
	    .clock = { stage->tick, stage->tick * PERIOD_NS });
}

static struct actor *cast(struct stage *stage, u32 count)
{
	struct actor *actors = g_new0(struct actor, count);
	u64 ticks = stage->world->ticks;

	for (u32 i = 0; i < count; i++) {
		struct actor *actor = &actors[i];

		actor->tid = WORLD_TGID + i;
		actor->death = ticks;
		actor->stack = g_string_new(NULL);
		if (i % 3 == 2 && i < stage->world->nr_threads) {
			actor->birth = below(stage, ticks - 1);
			actor->death -= below(stage, ticks - actor->birth);
		}
	}
	return actors;
}

void world_play(struct world *world, GRand *random, struct sink *sink)
{
	struct dictionary *dict __destroy(dictionary) = dictionary_create(sink);
	struct stage stage = { world, random, sink, dict, 0, 0 };
	u32 count = world->nr_threads + world->nr_sleepers;
	g_autofree struct actor *actors = cast(&stage, count);

	PUT(&stage, RECORD_SESSION,
	    .session = { WORLD_HZ, 1024, 2, NSEC_PER_SEC, "6.1", "x86_64" });
	PUT(&stage, RECORD_TARGET,
	    .target = { WORLD_TGID, dictionary_string(dict, "</title>app") });
	PUT(&stage, RECORD_RESOURCE,
	    .resource = { RESOURCE_MUTEX, dictionary_string(dict, "db_lock") });
	for (; stage.tick + world->unended <= world->ticks; stage.tick++) {
		for (u32 i = 0; i < count; i++)
			act(&stage, &actors[i]);
		if (stage.tick && (stage.tick % DRAIN_TICKS == 0 ||
				   stage.tick == world->ticks))
			drain(&stage, actors, count);
	}
	if (!world->unended)
		PUT(&stage, RECORD_END, .note = {});
	for (u32 i = 0; i < count; i++) {
		g_string_free(actors[i].stack, true);
		g_free(actors[i].name);
	}
}
