// SPDX-License-Identifier: GPL-2.0
/*
 * Any number of threads must make the same records of the same events. The events
 * hold this program's own stacks, some of them cut short or damaged.
 */
#include <sys/uio.h>
#include <ucontext.h>

#include "collect/batch.h"
#include "lib/harness.h"
#include "lib/world.h"
#include "recording/codec.h"
#include "symbols/user_resolver.h"
#include "util/clock.h"

#define BATCHES 12
#define MAX_EVENTS 500
#define THREADS 20
#define MAX_DEPTH 60

#define FRAME __attribute__((noipa, optimize("no-optimize-sibling-calls")))

struct scene {
	GRand *random;
	GPtrArray *batches[BATCHES];
	GPtrArray *stacks;
	u64 ticks[THREADS + 1];
	u32 nr_sound; /* The samples whose stacks are as they were. */
	u32 remap_at; /* At this capture, some of the code is mapped anew. */
	const u8 *top;
};

/* This one takes the place of sampctl's, and needs no perf events. */
struct resolver {
	struct sink sink;
	const struct scene *scene;
	struct tracker *tracker;
	struct user_resolver *user;
	GByteArray *records;
	u32 nr_captures;
	u32 nr_early;
	u32 nr_whole;
};

static void descend(struct scene *scene, struct event *event, int depth);

static FRAME void copy_stack(struct scene *scene, struct event *event)
{
	/* In DWARF order. */
	static const int order[] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX,
				     REG_RSI, REG_RDI, REG_RBP, REG_RSP,
				     REG_R8,  REG_R9,  REG_R10, REG_R11,
				     REG_R12, REG_R13, REG_R14, REG_R15,
				     REG_RIP };
	struct iovec from, to;
	ucontext_t context = {};

	getcontext(&context);
	for (; event->nr_regs < G_N_ELEMENTS(order); event->nr_regs++)
		event->regs[event->nr_regs] =
			context.uc_mcontext.gregs[order[event->nr_regs]];
	from.iov_base = (void *)event_stack_pointer(event);
	from.iov_len = to.iov_len = scene->top - (u8 *)from.iov_base;
	to.iov_base = g_malloc(to.iov_len);
	g_ptr_array_add(scene->stacks, to.iov_base);
	/* Unlike memcpy(), this reads past ASan's red zones. */
	event->stack_size = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
	event->stack_received = event->stack_size;
	event->stack = to.iov_base;
}

static FRAME void step_aside(struct scene *scene, struct event *event, int depth)
{
	descend(scene, event, depth);
}

static FRAME void descend(struct scene *scene, struct event *event, int depth)
{
	if (!depth)
		copy_stack(scene, event);
	else if (g_rand_int_range(scene->random, 0, 16))
		descend(scene, event, depth - 1);
	else
		step_aside(scene, event, depth - 1);
}

/* Returns false if it leaves @event alone. */
static bool damage(struct scene *scene, struct event *event)
{
	u64 *words = scene->stacks->pdata[scene->stacks->len - 1];
	GRand *r = scene->random;

	switch (g_rand_int_range(r, 0, 16)) {
	case 0:
		event->flags |= STACKSAMPLER_F_CAPPED;
		G_GNUC_FALLTHROUGH;
	case 1:
		event->stack_size = g_rand_int_range(r, 0, event->stack_size);
		event->stack_received = event->stack_size;
		return true;
	case 2:
		/* Addresses that may be new, in the middle of a walk. */
		for (u32 i = 0; i < event->stack_size / sizeof(u64); i++)
			words[i] += !g_rand_int_range(r, 0, 50);
		return true;
	case 3:
		event->regs[event->nr_regs - 1] += g_rand_int_range(r, 1, 200);
		return true;
	default:
		return false;
	}
}

static struct event *make_event(struct scene *scene)
{
	struct event *event = g_new0(struct event, 1);
	u64 thread = g_rand_int_range(scene->random, 1, THREADS + 1);
	bool damaged;

	*event = (struct event){
		.cmd = STACKSAMPLER_CMD_WAKER,
		.captured = true,
		.thread = thread,
		.time_ns = now_ns(),
		.tid = getpid(),
		.tgid = getpid(),
		.name = "thread",
	};
	descend(scene, event, g_rand_int_range(scene->random, 0, MAX_DEPTH));
	damaged = damage(scene, event);
	if (!g_rand_int_range(scene->random, 0, 4))
		return event;

	event->cmd = STACKSAMPLER_CMD_SAMPLES;
	event->tick = scene->ticks[thread]++;
	event->runs[event->nr_runs++] =
		(struct event_run){ STACKSAMPLER_STATE_SLEEPING, 1 };
	event->since_ns = event->woken_ns = event->time_ns;
	scene->nr_sound += !damaged;
	return event;
}

static void *make_scene(void *data)
{
	struct scene *scene = data;

	/* The frames that began the thread, and then its descriptor, lie above. */
	scene->top = (u8 *)__builtin_frame_address(0) + 1024;
	for (int i = 0; i < BATCHES; i++) {
		scene->batches[i] = g_ptr_array_new_with_free_func(g_free);
		for (int j = g_rand_int_range(scene->random, 100, MAX_EVENTS);
		     j; j--)
			g_ptr_array_add(scene->batches[i], make_event(scene));
	}
	return NULL;
}

/* What was found in the old mapping must not be used for the new. */
static void remap(struct resolver *resolver)
{
	struct map_event event = {
		.type = MAP_EVENT_MAP,
		.time_ns = 1,
		.tgid = getpid(),
		.tid = getpid(),
		.region = { (u64)step_aside, (u64)step_aside + 64,
			    .file.path = "//anon" },
	};

	tracker_apply(resolver->tracker, &event);
}

u32 resolver_user_stack(struct resolver *resolver,
			const struct user_capture *capture,
			enum stack_quality *quality)
{
	if (++resolver->nr_captures == resolver->scene->remap_at)
		remap(resolver);
	resolver->nr_early += !!capture->early.version;
	return user_resolver_stack(resolver->user, capture, quality);
}

void resolver_read_ahead(struct resolver *resolver, u32 tgid, u64 time_ns)
{
	user_resolver_read_ahead(resolver->user, tgid, time_ns);
}

void resolver_walk_early(struct resolver *resolver,
			 struct user_capture *captures, u32 count, u32 nr_threads)
{
	user_resolver_walk_early(resolver->user, captures, count, nr_threads);
}

u32 resolver_kernel_stack(struct resolver *resolver G_GNUC_UNUSED,
			  const u64 *addrs G_GNUC_UNUSED,
			  size_t count G_GNUC_UNUSED, bool exact G_GNUC_UNUSED)
{
	return 0;
}

char *resolver_user_variable(struct resolver *resolver, u32 tgid, u64 time_ns,
			     u64 addr)
{
	return user_resolver_variable(resolver->user, tgid, time_ns, addr);
}

char *resolver_kernel_variable(struct resolver *resolver G_GNUC_UNUSED,
			       u64 addr G_GNUC_UNUSED)
{
	return NULL;
}

static void put(struct sink *sink, const struct record *record)
{
	struct resolver *resolver = container_of(sink, struct resolver, sink);

	record_encode(resolver->records, record);
	resolver->nr_whole += record->type == RECORD_RUN &&
			      record->run.quality == STACK_WHOLE;
}

static struct resolver collect(const struct scene *scene, u32 nr_threads)
{
	struct resolver resolver = { { put },
				     scene,
				     tracker_create(false),
				     .records = g_byte_array_new() };
	struct dictionary *dict __destroy(dictionary) =
		dictionary_create(&resolver.sink);
	struct frame_builder *builder __destroy(frame_builder) =
		frame_builder_create(&(struct symbol_options){}, dict, NULL);
	struct collector *collector =
		collector_create(dict, &resolver.sink, &resolver, 0);

	resolver.user = user_resolver_create(builder, resolver.tracker, NULL);
	for (int i = 0; i < BATCHES; i++)
		batch_collect(scene->batches[i], collector, &resolver,
			      nr_threads);
	collector_destroy(collector);
	user_resolver_destroy(resolver.user);
	tracker_destroy(resolver.tracker);
	return resolver;
}

FIXTURE(parallel)
{
	struct scene scene;
	struct resolver alone, shared;
};

FIXTURE_SETUP(parallel)
{
	self->scene.random = seeded_random();
	self->scene.stacks = g_ptr_array_new_with_free_func(g_free);
	g_thread_join(g_thread_new("scene", make_scene, &self->scene));
}

FIXTURE_TEARDOWN(parallel)
{
	for (int i = 0; i < BATCHES; i++)
		g_ptr_array_unref(self->scene.batches[i]);
	g_ptr_array_unref(self->scene.stacks);
	g_rand_free(self->scene.random);
	g_byte_array_unref(self->alone.records);
	g_byte_array_unref(self->shared.records);
}

static bool same_records(const struct resolver *a, const struct resolver *b)
{
	return a->records->len == b->records->len &&
	       !memcmp(a->records->data, b->records->data, a->records->len);
}

TEST_F(parallel, the_records_are_those_of_one_thread)
{
	self->alone = collect(&self->scene, 1);
	self->shared = collect(&self->scene, 4);
	EXPECT_TRUE(same_records(&self->alone, &self->shared));
	EXPECT_LE(self->scene.nr_sound, self->shared.nr_whole);
	EXPECT_LT(self->shared.nr_captures / 2, self->shared.nr_early);
}

TEST_F(parallel, also_if_code_is_mapped_anew_after_the_workers_ran)
{
	struct scene *scene = &self->scene;
	u32 first_half = 0;

	for (int i = 0; i < BATCHES / 2; i++)
		first_half += scene->batches[i]->len;
	scene->remap_at = first_half + scene->batches[BATCHES / 2]->len / 2;
	self->alone = collect(scene, 1);
	self->shared = collect(scene, 4);
	EXPECT_TRUE(same_records(&self->alone, &self->shared));
	EXPECT_GT(scene->nr_sound, self->alone.nr_whole);
}

TEST_HARNESS_MAIN
