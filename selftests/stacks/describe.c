// SPDX-License-Identifier: GPL-2.0
/* Spells out a stack from the records in a dictionary. */
#include "stacks/describe.h"

#include <string.h>

static void drop(struct sink *sink G_GNUC_UNUSED,
		 const struct record *record G_GNUC_UNUSED)
{
}

struct sink nowhere = { drop };

static void describe_frame(GString *out, const struct dictionary *dict,
			   const struct frame_record *frame, bool lines)
{
	const struct object_record *object =
		frame->object ? dictionary_object_at(dict, frame->object) : NULL;
	const char *name =
		basename(dictionary_text(dict, object ? object->path : 0));

	if (frame->function)
		g_string_append(out, dictionary_text(dict, frame->function));
	else
		g_string_append_printf(out, "%s+0x%" PRIx64, name, frame->offset);
	if (object && object->kind == OBJECT_MODULE)
		g_string_append_printf(out, " [%s]", name);
	if (lines && frame->file)
		g_string_append_printf(out, "@%s:%u",
				       basename(dictionary_text(dict,
								frame->file)),
				       frame->line);
	if (lines && frame->source)
		g_string_append_printf(out, "{%s}",
				       dictionary_text(dict, frame->source));
}

char *describe_stack(const struct dictionary *dict, u32 stack, bool lines)
{
	g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(u32));
	GString *out = g_string_new(NULL);

	for (; stack; stack = dictionary_stack_at(dict, stack)->caller)
		g_array_append_val(frames,
				   dictionary_stack_at(dict, stack)->frame);
	for (u32 i = frames->len; i--;) {
		describe_frame(out, dict,
			       dictionary_frame_at(dict, g_array_index(frames,
								       u32, i)),
			       lines);
		if (i)
			g_string_append_c(out, ';');
	}
	return g_string_free(out, FALSE);
}

const char *describe_quality(enum stack_quality quality)
{
	static const char *const names[] = {
		[STACK_NONE] = "none",
		[STACK_WHOLE] = "whole",
		[STACK_CAPPED] = "capped",
		[STACK_TRUNCATED] = "truncated",
		[STACK_UNREADABLE] = "unreadable",
	};

	return names[quality];
}
