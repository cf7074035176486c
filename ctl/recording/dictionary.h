/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Numbers strings, objects, frames, stacks and their values, and sends the record
 * of each to a sink the first time that it is seen.
 */
#ifndef SAMPCTL_RECORDING_DICTIONARY_H
#define SAMPCTL_RECORDING_DICTIONARY_H

#include <glib.h>

#include "recording/record.h"

struct dictionary;

struct dictionary *dictionary_create(struct sink *sink);
void dictionary_destroy(struct dictionary *dict);
DEFINE_DESTROY(dictionary)

/* NULL and "" are string 0. */
u32 dictionary_string(struct dictionary *dict, const char *text);
u32 dictionary_object(struct dictionary *dict, const struct object_record *obj);
u32 dictionary_frame(struct dictionary *dict, const struct frame_record *frame);
u32 dictionary_stack(struct dictionary *dict, u32 caller, u32 frame);
u32 dictionary_argument(struct dictionary *dict,
			const struct argument_record *argument);
u32 dictionary_values(struct dictionary *dict,
		      const struct values_record *values);

/* 0 if that stack has no number yet. Several threads may call this at once. */
u32 dictionary_find_stack(const struct dictionary *dict, u32 caller, u32 frame);

/* Sends a note, unless the same one was sent before. */
void dictionary_note(struct dictionary *dict, u32 object, const char *fmt, ...)
	G_GNUC_PRINTF(3, 4);

/* What a number stands for. String 0 is "". */
const char *dictionary_text(const struct dictionary *dict, u32 string);
const struct object_record *dictionary_object_at(const struct dictionary *dict,
						 u32 object);
const struct frame_record *dictionary_frame_at(const struct dictionary *dict,
					       u32 frame);
const struct stack_record *dictionary_stack_at(const struct dictionary *dict,
					       u32 stack);

#endif
