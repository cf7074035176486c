/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sink that makes recordings of parts of a session. Each has only the strings,
 * objects, frames, stacks and resources that it uses, numbered afresh, so it does
 * not grow while nothing is saved.
 */
#ifndef SAMPCTL_FLIGHT_EXCERPT_H
#define SAMPCTL_FLIGHT_EXCERPT_H

#include "recording/record.h"

/*
 * A recording begins with the session record. After an end record, the next
 * record that belongs to a thread or a time begins another, and the session, its
 * targets and its notes are repeated. Threads are for the caller to number.
 */
struct excerpt;

/* While @out is NULL, records are dropped. */
struct excerpt *excerpt_create(struct sink *out);
void excerpt_destroy(struct excerpt *excerpt);
DEFINE_DESTROY(excerpt)

struct sink *excerpt_sink(struct excerpt *excerpt);

/* Only after an end record. */
void excerpt_set_output(struct excerpt *excerpt, struct sink *out);

/* About how many bytes all of sampctl needs for the session's dictionary. */
u64 excerpt_dictionary_size(const struct excerpt *excerpt);
u32 excerpt_nr_resources(const struct excerpt *excerpt);

#endif
