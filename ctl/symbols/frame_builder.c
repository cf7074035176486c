// SPDX-License-Identifier: GPL-2.0
/* Adds frames to the dictionary, and caches the source files that they quote. */
#include "symbols/frame_builder.h"

#include <unistd.h>

#include "files/source.h"

#define MAX_CACHED_SOURCES (16 << 20)
/* Copying a tree can leave a source file a little newer than its program. */
#define COPY_SLACK_SECONDS 10

struct frame_builder *frame_builder_create(const struct symbol_options *options,
					   struct dictionary *dict, GError **err)
{
	struct search_path *search_path =
		search_path_create(options->symfs, options->debuginfod, err);
	struct frame_builder *builder;

	if (!search_path)
		return NULL;
	builder = g_new0(struct frame_builder, 1);
	builder->dict = dict;
	/* The type of an argument may be in any unit. */
	builder->few_frames = options->one_tick && !options->values;
	builder->values = options->values;
	builder->search_path = search_path;
	builder->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)source_destroy);
	return builder;
}

void frame_builder_destroy(struct frame_builder *builder)
{
	g_hash_table_unref(builder->sources);
	search_path_destroy(builder->search_path);
	g_free(builder);
}

u32 frame_builder_object(struct frame_builder *builder, enum object_kind kind,
			 const char *path, const char *build_id)
{
	struct object_record object = { .kind = kind };

	object.path = dictionary_string(builder->dict, path);
	object.build_id = dictionary_string(builder->dict, build_id);
	return dictionary_object(builder->dict, &object);
}

static struct source *load_source(struct frame_builder *builder,
				  const struct object_ref *ref, const char *path)
{
	struct stat st;
	int fd = search_path_open_source(builder->search_path, &ref->context,
					 path, &st);

	if (fd < 0)
		return NULL;
	if (st.st_mtime > ref->built &&
	    (u64)st.st_mtime - ref->built > COPY_SLACK_SECONDS) {
		dictionary_note(builder->dict, 0,
				"source files that changed after their program was built are not quoted");
		close(fd);
		return NULL;
	}
	builder->sources_size += MIN(st.st_size, MAX_SOURCE_SIZE);
	return source_read(fd, st.st_size);
}

static char *quote(struct frame_builder *builder, const struct object_ref *ref,
		   const struct source_location *location)
{
	g_autofree char *key = NULL;
	void *source;

	if (!location->file)
		return NULL;
	key = g_strdup_printf("%u %s", ref->id, location->file);
	if (!g_hash_table_lookup_extended(builder->sources, key, NULL, &source)) {
		if (builder->sources_size > MAX_CACHED_SOURCES) {
			g_hash_table_remove_all(builder->sources);
			builder->sources_size = 0;
		}
		builder->sources_size += strlen(key);
		source = load_source(builder, ref, location->file);
		g_hash_table_insert(builder->sources, g_steal_pointer(&key),
				    source);
	}
	return source ? source_line(source, location->line) : NULL;
}

u32 frame_builder_plain_frame(struct frame_builder *builder, u32 object,
			      u64 offset, u32 flags, const char *function)
{
	struct frame_record frame = {
		.object = object,
		.function = dictionary_string(builder->dict, function),
		.flags = flags,
		.offset = offset,
	};

	return dictionary_frame(builder->dict, &frame);
}

static struct frames *frames_create(u32 count)
{
	struct frames *frames = g_malloc(sizeof(*frames) + count * sizeof(u32));

	frames->count = count;
	return frames;
}

struct frames *frames_of_one(u32 frame)
{
	struct frames *frames = frames_create(1);

	frames->ids[0] = frame;
	return frames;
}

struct frames *frame_builder_frames(struct frame_builder *builder,
				    const struct object_ref *ref, u64 offset,
				    u32 flags, const GArray *locations)
{
	struct frames *frames;

	if (!locations->len)
		return frames_of_one(frame_builder_plain_frame(builder, ref->id,
							       offset, flags,
							       NULL));
	frames = frames_create(locations->len);
	for (u32 i = 0; i < locations->len; i++) {
		struct source_location *location =
			&g_array_index(locations, struct source_location, i);
		g_autofree char *text = quote(builder, ref, location);
		struct frame_record frame = {
			.object = ref->id,
			.line = location->line,
			.flags = flags | (i ? FRAME_INLINED : 0),
			.offset = offset,
		};

		frame.function =
			dictionary_string(builder->dict, location->function);
		frame.file = dictionary_string(builder->dict, location->file);
		frame.source = dictionary_string(builder->dict, text);
		frames->ids[i] = dictionary_frame(builder->dict, &frame);
	}
	return frames;
}

u32 stack_with_frames(struct dictionary *dict, u32 caller,
		      const struct frames *frames)
{
	for (u32 i = 0; i < frames->count; i++)
		caller = dictionary_stack(dict, caller, frames->ids[i]);
	return caller;
}
