// SPDX-License-Identifier: GPL-2.0
#include "symbols/frame_builder.h"

#include <unistd.h>

#include "files/source.h"

#define MAX_CACHED_SOURCES (16 << 20)
/* Copying a tree can leave a source file a little newer than its program. */
#define COPY_SLACK_SECONDS 10

struct namer *namer_create(const struct symbol_options *options,
			   struct dictionary *dict, GError **err)
{
	struct finder *finder = finder_create(options, err);
	struct namer *namer;

	if (!finder)
		return NULL;
	namer = g_new0(struct namer, 1);
	namer->dict = dict;
	namer->finder = finder;
	namer->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					       (GDestroyNotify)source_destroy);
	return namer;
}

void namer_destroy(struct namer *namer)
{
	g_hash_table_unref(namer->sources);
	finder_destroy(namer->finder);
	g_free(namer);
}

u32 namer_object(struct namer *namer, enum object_kind kind, const char *path,
		 const char *build_id)
{
	struct object_record object = { .kind = kind };

	object.path = dictionary_string(namer->dict, path);
	object.build_id = dictionary_string(namer->dict, build_id);
	return dictionary_object(namer->dict, &object);
}

static struct source *load_source(struct namer *namer,
				  const struct naming *naming, const char *path)
{
	struct stat st;
	int fd = finder_open_source(namer->finder, &naming->seeker, path, &st);

	if (fd < 0)
		return NULL;
	if (st.st_mtime > naming->built &&
	    (u64)st.st_mtime - naming->built > COPY_SLACK_SECONDS) {
		dictionary_note(namer->dict, 0,
				"source files that changed after their program was built are not quoted");
		close(fd);
		return NULL;
	}
	if (namer->sources_size > MAX_CACHED_SOURCES) {
		g_hash_table_remove_all(namer->sources);
		namer->sources_size = 0;
	}
	namer->sources_size += MIN(st.st_size, MAX_SOURCE_SIZE);
	return source_read(fd, st.st_size);
}

static char *quote(struct namer *namer, const struct naming *naming,
		   const struct place *place)
{
	g_autofree char *key = NULL;
	void *source;

	if (!place->file)
		return NULL;
	key = g_strdup_printf("%u %s", naming->object, place->file);
	if (!g_hash_table_lookup_extended(namer->sources, key, NULL, &source)) {
		source = load_source(namer, naming, place->file);
		g_hash_table_insert(namer->sources, g_steal_pointer(&key),
				    source);
	}
	return source ? source_line(source, place->line) : NULL;
}

u32 namer_plain_frame(struct namer *namer, u32 object, u64 offset, u32 flags,
		      const char *function)
{
	struct frame_record frame = {
		.object = object,
		.function = dictionary_string(namer->dict, function),
		.flags = flags,
		.offset = offset,
	};

	return dictionary_frame(namer->dict, &frame);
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

struct frames *namer_frames(struct namer *namer, const struct naming *naming,
			    u64 offset, u32 flags, const GArray *places)
{
	struct frames *frames;

	if (!places->len)
		return frames_of_one(namer_plain_frame(namer, naming->object,
						       offset, flags, NULL));
	frames = frames_create(places->len);
	for (u32 i = 0; i < places->len; i++) {
		struct place *place = &g_array_index(places, struct place, i);
		g_autofree char *text = quote(namer, naming, place);
		struct frame_record frame = {
			.object = naming->object,
			.line = place->line,
			.flags = flags | (i ? FRAME_INLINED : 0),
			.offset = offset,
		};

		frame.function = dictionary_string(namer->dict, place->function);
		frame.file = dictionary_string(namer->dict, place->file);
		frame.source = dictionary_string(namer->dict, text);
		frames->ids[i] = dictionary_frame(namer->dict, &frame);
	}
	return frames;
}

void places_set_function(GArray *places, char *function)
{
	struct place *outermost;

	if (!function)
		return;
	if (!places->len)
		g_array_set_size(places, 1);
	outermost = &g_array_index(places, struct place, 0);
	g_free(outermost->function);
	outermost->function = function;
}

u32 stack_with_frames(struct dictionary *dict, u32 caller,
		      const struct frames *frames)
{
	for (u32 i = 0; i < frames->count; i++)
		caller = dictionary_stack(dict, caller, frames->ids[i]);
	return caller;
}
