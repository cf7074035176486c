/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinds and names user stacks, and names user variables. */
#ifndef SAMPCTL_SYMBOLS_USER_RESOLVER_H
#define SAMPCTL_SYMBOLS_USER_RESOLVER_H

#include "maps/sideband.h"
#include "symbols/elf_object.h"
#include "symbols/user_capture.h"
#include "unwind/frame_state.h"

struct user_resolver;

/* If @sideband is NULL, the caller feeds @tracker. The caller owns all three. */
struct user_resolver *user_resolver_create(struct frame_builder *builder,
					   struct tracker *tracker,
					   struct sideband *sideband);
void user_resolver_destroy(struct user_resolver *user);

void user_resolver_read_ahead(struct user_resolver *user, u32 tgid, u64 time_ns);
void user_resolver_preload(struct user_resolver *user, u32 tgid, u64 time_ns,
			   u64 addr);

u32 user_resolver_stack(struct user_resolver *user,
			const struct user_capture *capture,
			enum stack_quality *quality);

/* A frame of the machine, which stands for a function and those inlined into it. */
struct walked_frame {
	struct frame_state state;
	u32 stack; /* The one that ends with the innermost of those functions. */
	/* The rest is set only for code in an ELF file. */
	struct elf_object *object;
	const struct code_site *site;
	u64 addr; /* In @object. */
	bool is_return;
};

/*
 * user_resolver_stack(), which also appends each struct walked_frame to @frames,
 * innermost first. They are valid until the next call that is given a process,
 * other than user_resolver_pointee().
 */
u32 user_resolver_frames(struct user_resolver *user,
			 const struct user_capture *capture,
			 enum stack_quality *quality, GArray *frames);

/* "stock" or "stock+12" for the variable or function at @addr, to be freed; or NULL. */
char *user_resolver_pointee(struct user_resolver *user,
			    const struct user_capture *capture, u64 addr);

void user_resolver_walk_early(struct user_resolver *user,
			      struct user_capture *captures, u32 count,
			      u32 nr_threads);
char *user_resolver_variable(struct user_resolver *user, u32 tgid, u64 time_ns,
			     u64 addr);

#endif
