/* SPDX-License-Identifier: GPL-2.0 */
/* The facts that the flight recorder holds back until a window needs them. */
#ifndef SAMPCTL_FLIGHT_HELD_FACTS_H
#define SAMPCTL_FLIGHT_HELD_FACTS_H

#include "flight/thread_history.h"

/*
 * A fact is learned once and then stands for later waits too, so a window needs
 * those from inside it and the latest from before it.
 */
struct held_facts;

struct held_facts *held_facts_create(void);
void held_facts_destroy(struct held_facts *facts);

/* @tgid is that of the fact's thread. */
void held_facts_add(struct held_facts *facts, const struct fact_record *fact,
		    u32 tgid);

/* Writes what @window needs, once the @histories have been saved to it. */
void held_facts_save(struct held_facts *facts, GHashTable *histories,
		     const struct window *window);

/* Drops what no window that begins at @tick or later would need. */
void held_facts_forget(struct held_facts *facts, u64 tick, u32 hz);

#endif
