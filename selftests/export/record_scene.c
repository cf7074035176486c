// SPDX-License-Identifier: GPL-2.0
/*
 * record_scene FILE [all]: records what the JSON on standard input spells out, so
 * that a test in JavaScript knows every sample. scenes.js describes the input.
 * With "all", the recording is of a whole machine.
 */
#include <jansson.h>

#include "lib/builder.h"
#include "profile/names.h"

struct scene {
	struct builder *b;
	GHashTable *threads; /* From a tid to its number. */
	GHashTable *resources; /* From a name to its number. */
};

static s64 number(const json_t *item, const char *key)
{
	return json_integer_value(json_object_get(item, key));
}

static const char *text(const json_t *item, const char *key)
{
	return json_string_value(json_object_get(item, key));
}

static u32 string(struct scene *s, const json_t *item, const char *key)
{
	return builder_string(s->b, text(item, key));
}

static u32 index_in(const char *const *names, u32 count, const char *name)
{
	for (u32 i = 0; name && i < count; i++) {
		if (g_str_equal(names[i], name))
			return i;
	}
	g_assert_null(name);
	return 0;
}

static u32 thread_of(struct scene *s, const json_t *item)
{
	return GPOINTER_TO_UINT(
		g_hash_table_lookup(s->threads,
				    GUINT_TO_POINTER(number(item, "tid"))));
}

static u32 resource_of(struct scene *s, const json_t *item)
{
	const char *name = text(item, "on");
	u32 kind = index_in(resource_kind_names, NR_RESOURCE_KINDS,
			    text(item, "kind"));

	if (name && !g_hash_table_contains(s->resources, name))
		g_hash_table_insert(s->resources, (void *)name,
				    GUINT_TO_POINTER(
					    builder_resource(s->b, kind, name)));
	return name ? GPOINTER_TO_UINT(g_hash_table_lookup(s->resources, name)) :
		      0;
}

static struct thread_ref ref_of(struct scene *s, const json_t *item)
{
	return (struct thread_ref){ number(item, "tid"), number(item, "tgid"),
				    string(s, item, "name") };
}

static void put_thread(struct scene *s, const json_t *item)
{
	struct thread_ref ref = ref_of(s, item);

	if (ref.tid == ref.tgid)
		builder_put(s->b, RECORD_PROCESS,
			    .process = {
				    ref.tgid, 0,
				    number(item, "kernel") ? PROCESS_KERNEL : 0,
				    ref.name, string(s, item, "cgroup") });
	builder_put(s->b, RECORD_THREAD,
		    .thread = { ref.tid, ref.tgid,
				number(item, "outside") ? THREAD_OUTSIDE : 0,
				ref.name, 0 });
	g_hash_table_insert(s->threads, GUINT_TO_POINTER(ref.tid),
			    GUINT_TO_POINTER(s->b->next_ticks->len));
	g_array_set_size(s->b->next_ticks, s->b->next_ticks->len + 1);
}

static void put_run(struct scene *s, const json_t *item)
{
	const json_t *waker = json_object_get(item, "waker");
	u64 tick = number(item, "tick");
	struct run_record run = {
		.thread = thread_of(s, item),
		.state = index_in(state_names, NR_STATES, text(item, "state")),
		.count = number(item, "count"),
		.since_ns = number(item, "since") * BUILDER_PERIOD,
		.flags = number(item, "since") < 0 ? RUN_OLD : 0,
		.user_stack = builder_stack(s->b, text(item, "stack") ?: ""),
		.kernel_stack =
			builder_kernel_stack(s->b, text(item, "kernel") ?: ""),
		.syscall = string(s, item, "syscall"),
		.resource = resource_of(s, item),
	};

	if (waker) {
		run.wake.kind = WAKER_THREAD;
		run.wake.waker = ref_of(s, waker);
		run.wake.user_stack =
			builder_stack(s->b, text(waker, "stack") ?: "");
	}
	if (s->b->clock.paused_ns && tick >= s->b->clock.resumed_tick) {
		u64 start = tick * BUILDER_PERIOD + s->b->clock.paused_ns;

		run.since_ns = run.state > STATE_RUNNABLE ? start : 0;
		run.wake.time_ns = waker ? start + run.count * BUILDER_PERIOD : 0;
	}
	g_array_index(s->b->next_ticks, u64, run.thread) = tick;
	builder_add(s->b, run);
}

static void put_item(struct scene *s, const json_t *item)
{
	const char *type = text(item, "type");
	u64 tick = number(item, "tick"), count = number(item, "count");

	if (g_str_equal(type, "thread")) {
		put_thread(s, item);
	} else if (g_str_equal(type, "run")) {
		put_run(s, item);
	} else if (g_str_equal(type, "hold")) {
		builder_put(s->b, RECORD_HOLD,
			    .hold = { resource_of(s, item), tick, count,
				      ref_of(s, item) });
	} else if (g_str_equal(type, "competitor")) {
		builder_put(s->b, RECORD_FACT,
			    .fact = { FACT_COMPETITOR, thread_of(s, item), tick,
				      .who = ref_of(s, json_object_get(item,
								       "who")),
				      .name = builder_string(s->b, "CPU 0"),
				      .value = 90 });
	} else if (g_str_equal(type, "gap")) {
		builder_put(s->b, RECORD_GAP, .gap = { tick, count });
		s->b->clock.tick = tick + count;
	} else if (g_str_equal(type, "trigger")) {
		builder_put(s->b, RECORD_TRIGGER,
			    .trigger = { thread_of(s, item), tick });
	} else {
		g_assert_cmpstr(type, ==, "pause");
		s->b->clock.resumed_tick = tick;
		s->b->clock.paused_ns = count * BUILDER_PERIOD;
	}
}

int main(int argc, char **argv)
{
	g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable)
		resources = g_hash_table_new(g_str_hash, g_str_equal);
	json_auto_t *items = json_loadf(stdin, 0, NULL);
	struct scene scene = { NULL, threads, resources };

	if (argc < 2 || !items)
		return EXIT_USAGE;
	scene.b = argc > 2 ? builder_open_scope(argv[1], SCOPE_ALL) :
			     builder_open(argv[1]);
	for (size_t i = 0; i < json_array_size(items); i++)
		put_item(&scene, json_array_get(items, i));
	builder_close(scene.b);
	return EXIT_DONE;
}
