/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_SYMBOLS_FRAME_BUILDER_H
#define SAMPCTL_SYMBOLS_FRAME_BUILDER_H

#include "elf/lines.h"
#include "files/search_path.h"

/* Makes frames out of places, and quotes their source. */
struct namer {
	struct dictionary *dict;
	struct finder *finder;
	GHashTable *sources; /* By object and path; NULL for one not found. */
	u64 sources_size;
};

/* An object as the frames in it know it. */
struct naming {
	u32 object;
	struct seeker seeker;
	time_t built; /* A source file that is newer is not quoted. */
};

/* The frames that stand for one address, outermost first. */
struct frames {
	u32 count;
	u32 ids[];
};

struct namer *namer_create(const struct symbol_options *options,
			   struct dictionary *dict, GError **err);
void namer_destroy(struct namer *namer);
DEFINE_DESTROY(namer)

u32 namer_object(struct namer *namer, enum object_kind kind, const char *path,
		 const char *build_id);

/* Returns a frame for each of @places, or one without a name; to be freed. */
struct frames *namer_frames(struct namer *namer, const struct naming *naming,
			    u64 offset, u32 flags, const GArray *places);

/* The frame for an address of which at most the function is known. */
u32 namer_plain_frame(struct namer *namer, u32 object, u64 offset, u32 flags,
		      const char *function);

/* Takes over @function, if any, as the name of the outermost place. */
void places_set_function(GArray *places, char *function);

struct frames *frames_of_one(u32 frame);

u32 stack_with_frames(struct dictionary *dict, u32 caller,
		      const struct frames *frames);

#endif
