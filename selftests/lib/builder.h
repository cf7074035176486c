/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a recording of a made-up process, whose every sample a test knows. */
#ifndef SELFTESTS_LIB_BUILDER_H
#define SELFTESTS_LIB_BUILDER_H

#include "recording/dictionary.h"
#include "recording/writer.h"

#define BUILDER_HZ 100
#define BUILDER_PERIOD ((s64)NSEC_PER_SEC / BUILDER_HZ)
#define BUILDER_TGID 100

struct builder {
	struct writer *writer;
	struct sink *sink;
	struct dictionary *dict;
	const char *program; /* The path of its binary. */
	GArray *next_ticks; /* For each thread. */
	u32 nr_resources;
	struct clock_record clock; /* Written by builder_close(). */
};

struct builder *builder_open(const char *path);
/* The same without a target record. */
struct builder *builder_open_scope(const char *path, enum scope scope);
/* The same as the first, as if with --values. */
struct builder *builder_open_with_values(const char *path);
/* Ends the session after the last tick of any thread, and frees the builder. */
void builder_close(struct builder *b);

/* Puts a record into the sink of @b, which may be any struct that has one. */
#define builder_put(b, ...) sink_put((b)->sink, &(struct record){ __VA_ARGS__ })

/* "main:10 serve:40 libc/read", as frames_parse() reads it. */
u32 builder_stack(struct builder *b, const char *frames);
u32 builder_kernel_stack(struct builder *b, const char *frames);

u32 builder_string(struct builder *b, const char *text);
u32 builder_thread(struct builder *b, u32 tid, const char *name);
u32 builder_thread_in(struct builder *b, u32 tgid, u32 tid, const char *name);
u32 builder_outsider(struct builder *b, u32 tid, const char *name);
u32 builder_resource(struct builder *b, enum resource_kind kind,
		     const char *name);
void builder_hold(struct builder *b, u32 resource, u64 tick, u64 count, u32 tid);

/*
 * The thread's next run. Its tick is filled in and, unless given, the quality
 * of its stack and the times at which it blocked and was woken.
 */
void builder_add(struct builder *b, struct run_record run);
#define builder_run(b, ...) builder_add(b, (struct run_record){ __VA_ARGS__ })

#endif
