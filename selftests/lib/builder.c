// SPDX-License-Identifier: GPL-2.0
/* Turns each call into records, and keeps the next tick of each thread. */
#include "lib/builder.h"

#include "lib/frames.h"

static struct builder *open_session(const char *path, enum scope scope, u32 flags)
{
	struct builder *b = g_new0(struct builder, 1);

	b->writer = writer_create(path, NULL);
	g_assert_nonnull(b->writer);
	b->sink = writer_sink(b->writer);
	b->dict = dictionary_create(b->sink);
	b->program = "/usr/bin/app";
	b->next_ticks = g_array_new(FALSE, TRUE, sizeof(u64));
	g_array_set_size(b->next_ticks, 1);
	builder_put(b, RECORD_SESSION,
		    .session = { BUILDER_HZ, 128 << 10, 2, 0, "6.1.0", "x86_64",
				 scope, .flags = flags });
	return b;
}

struct builder *builder_open_scope(const char *path, enum scope scope)
{
	return open_session(path, scope, 0);
}

static struct builder *with_target(struct builder *b)
{
	builder_put(b, RECORD_TARGET,
		    .target = { BUILDER_TGID, builder_string(b, "app") });
	return b;
}

struct builder *builder_open(const char *path)
{
	return with_target(open_session(path, SCOPE_PROCESSES, 0));
}

struct builder *builder_open_with_values(const char *path)
{
	return with_target(open_session(path, SCOPE_PROCESSES, SESSION_VALUES));
}

void builder_close(struct builder *b)
{
	for (u32 i = 0; i < b->next_ticks->len; i++)
		b->clock.tick =
			MAX(b->clock.tick, g_array_index(b->next_ticks, u64, i));
	b->clock.time_ns = b->clock.tick * BUILDER_PERIOD + b->clock.paused_ns;
	builder_put(b, RECORD_CLOCK, .clock = b->clock);
	builder_put(b, .type = RECORD_END);
	g_assert_true(writer_check(b->writer, NULL));
	g_array_unref(b->next_ticks);
	dictionary_destroy(b->dict);
	writer_destroy(b->writer);
	g_free(b);
}

u32 builder_string(struct builder *b, const char *text)
{
	return dictionary_string(b->dict, text);
}

u32 builder_stack(struct builder *b, const char *frames)
{
	return frames_parse(b->dict, OBJECT_USER, b->program, frames);
}

u32 builder_kernel_stack(struct builder *b, const char *frames)
{
	return frames_parse(b->dict, OBJECT_KERNEL, "[kernel.kallsyms]", frames);
}

static u32 add_thread(struct builder *b, struct thread_record thread)
{
	builder_put(b, RECORD_THREAD, .thread = thread);
	g_array_set_size(b->next_ticks, b->next_ticks->len + 1);
	return b->next_ticks->len - 1;
}

u32 builder_thread_in(struct builder *b, u32 tgid, u32 tid, const char *name)
{
	return add_thread(b, (struct thread_record){
				     tid, tgid, 0, builder_string(b, name), 0 });
}

u32 builder_thread(struct builder *b, u32 tid, const char *name)
{
	return builder_thread_in(b, BUILDER_TGID, tid, name);
}

u32 builder_outsider(struct builder *b, u32 tid, const char *name)
{
	return add_thread(b,
			  (struct thread_record){ tid, tid, THREAD_OUTSIDE,
						  builder_string(b, name), 0 });
}

u32 builder_resource(struct builder *b, enum resource_kind kind, const char *name)
{
	builder_put(b, RECORD_RESOURCE,
		    .resource = { .kind = kind, builder_string(b, name) });
	return ++b->nr_resources;
}

void builder_hold(struct builder *b, u32 resource, u64 tick, u64 count, u32 tid)
{
	builder_put(b, RECORD_HOLD,
		    .hold = { resource, tick, count, { .tid = tid } });
}

void builder_add(struct builder *b, struct run_record run)
{
	u64 *next = &g_array_index(b->next_ticks, u64, run.thread);

	run.tick = *next;
	*next += run.count;
	if (run.user_stack && !run.quality)
		run.quality = STACK_WHOLE;
	if (!run.since_ns && run.state > STATE_RUNNABLE)
		run.since_ns = (s64)run.tick * BUILDER_PERIOD;
	if (run.wake.kind && !run.wake.time_ns)
		run.wake.time_ns = *next * BUILDER_PERIOD;
	builder_put(b, RECORD_RUN, .run = run);
}
