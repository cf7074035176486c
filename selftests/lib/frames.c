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
		.flags = frame->inlined ? FRAME_INLINED : 0,
		.source = dictionary_string(dict, frame->source),
	};

	return dictionary_stack(dict, caller, dictionary_frame(dict, &record));
}

/* The length of @word without its line number. */
static int name_length(const char *word)
{
	const char *colon = strrchr(word, ':');

	return colon && g_ascii_isdigit(colon[1]) ? colon - word :
						    (int)strlen(word);
}

u32 frames_parse(struct dictionary *dict, enum object_kind kind,
		 const char *path, const char *frames)
{
	g_auto(GStrv) words = g_strsplit(frames, " ", -1);
	u32 stack = 0;

	for (char **word = words; *word; word++) {
		const char *start = *word + (**word == '+');
		const char *slash = strchr(start, '/');
		const char *name = slash ? slash + 1 : start;
		const char *callee = word[1] ?: "work";
		int length = name_length(name);
		g_autofree char *function = g_strndup(name, length);
		g_autofree char *library =
			g_strdup_printf("/lib/%.*s.so.6",
					(int)strcspn(start, "/"), start);
		g_autofree char *source =
			g_strdup_printf("%.*s();", name_length(callee), callee);
		struct made_up_frame frame = {
			.kind = kind,
			.path = slash ? library : path,
			.function = *name == '?' ? NULL : function,
			.inlined = **word == '+',
		};

		if (name[length]) {
			frame.file = "/src/app.c";
			frame.line = strtoul(name + length + 1, NULL, 10);
			frame.source = source;
		}
		stack = frames_push(dict, stack, &frame);
	}
	return stack;
}
