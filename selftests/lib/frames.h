/* SPDX-License-Identifier: GPL-2.0 */
/* Made-up stacks, for every test that invents a recording or a capture. */
#ifndef SELFTESTS_LIB_FRAMES_H
#define SELFTESTS_LIB_FRAMES_H

#include "recording/dictionary.h"

/* A frame and its object, in text. Whatever is left out is unknown. */
struct made_up_frame {
	enum object_kind kind;
	const char *path;
	const char *function;
	u64 offset;
	const char *file;
	u32 line;
	const char *source;
	bool inlined;
};

/* Returns the stack in which @caller, or nothing if it is 0, calls @frame. */
u32 frames_push(struct dictionary *dict, u32 caller,
		const struct made_up_frame *frame);

/*
 * Returns the stack that @frames spells, such as "main:10 serve:40 libc/read":
 * the outermost frame first. A frame is in the object at @path, or in the library
 * /lib/NAME.so.6 if it starts with "NAME/". A "+" before it makes it inlined, and
 * "?" is a frame without a name. A number is a line of /src/app.c, and the source
 * of that line is the name of the next function and "();".
 */
u32 frames_parse(struct dictionary *dict, enum object_kind kind,
		 const char *path, const char *frames);

#define FRAMES_LIBC "/lib/libc.so.6"

#endif
