// SPDX-License-Identifier: GPL-2.0
/* Puts made-up frames into a recording's dictionary. */
#include "lib/frames.h"

#include <stdlib.h>
#include <string.h>

u32 frames_push(struct dictionary *dict, u32 caller,
		const struct made_up_frame *frame)
{
	struct object_record object = {
		.kind = frame->kind,
		.path = dictionary_string(dict, frame->path),
	};
	struct frame_record record = {
		.object = dictionary_object(dict, &object),
		.function = dictionary_string(dict, frame->function),
		.offset = frame->offset,
		.file = dictionary_string(dict, frame->file),
		.line = frame->line,
		.source = dictionary_string(dict, frame->source),
	};

	return dictionary_stack(dict, caller, dictionary_frame(dict, &record));
}

u32 frames_parse(struct dictionary *dict, enum object_kind kind,
		 const char *path, const char *frames)
{
	g_auto(GStrv) words = g_strsplit(frames, " ", -1);
	u32 stack = 0;

	for (char **word = words; *word; word++) {
		bool libc = g_str_has_prefix(*word, "libc/");
		const char *name = libc ? *word + strlen("libc/") : *word;
		const char *colon = strchr(name, ':');
		const char *callee = word[1] ?: "work";
		g_autofree char *function = g_strndup(name, strcspn(name, ":"));
		g_autofree char *source =
			g_strdup_printf("%.*s();", (int)strcspn(callee, ":"),
					callee);
		struct made_up_frame frame = {
			.kind = kind,
			.path = libc ? FRAMES_LIBC : path,
			.function = function,
		};

		if (colon) {
			frame.file = "/src/app.c";
			frame.line = strtoul(colon + 1, NULL, 10);
			frame.source = source;
		}
		stack = frames_push(dict, stack, &frame);
	}
	return stack;
}
