/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns source locations into the frames of a recording, with their source
 * text.
 */
#ifndef SAMPCTL_SYMBOLS_FRAME_BUILDER_H
#define SAMPCTL_SYMBOLS_FRAME_BUILDER_H

#include "elf/lines.h"
#include "files/search_path.h"
#include "recording/dictionary.h"
#include "symbols/options.h"

struct frame_builder {
	struct dictionary *dict;
	struct search_path *search_path;
	GHashTable *sources; /* By object and path; NULL for one not found. */
	u64 sources_size;
	bool few_frames; /* So little will be named that DWARF is best loaded in part. */
	bool values; /* As in struct symbol_options. */
};

/* What building a frame needs to know of its object. */
struct object_ref {
	u32 id; /* In the dictionary. */
	struct lookup_context context;
	time_t built; /* A source file that is newer is not quoted. */
};

/* The frames that stand for one address, outermost first. */
struct frames {
	u32 count;
	u32 ids[];
};

struct frame_builder *frame_builder_create(const struct symbol_options *options,
					   struct dictionary *dict, GError **err);
void frame_builder_destroy(struct frame_builder *builder);
DEFINE_DESTROY(frame_builder)

u32 frame_builder_object(struct frame_builder *builder, enum object_kind kind,
			 const char *path, const char *build_id);

/* Returns, to be freed, a frame for each of @locations, or one unnamed frame. */
struct frames *frame_builder_frames(struct frame_builder *builder,
				    const struct object_ref *ref, u64 offset,
				    u32 flags, const GArray *locations);

/* The frame for an address of which at most the function is known. */
u32 frame_builder_plain_frame(struct frame_builder *builder, u32 object,
			      u64 offset, u32 flags, const char *function);

struct frames *frames_of_one(u32 frame);

u32 stack_with_frames(struct dictionary *dict, u32 caller,
		      const struct frames *frames);

#endif
