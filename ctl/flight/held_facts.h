/* SPDX-License-Identifier: GPL-2.0 */
/* The facts that the flight recorder holds back until a window needs them. */
#ifndef SAMPCTL_FLIGHT_HELD_FACTS_H
#define SAMPCTL_FLIGHT_HELD_FACTS_H

#include "flight/history_table.h"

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

/*
 * Writes what the window needs, once the @histories have been saved to it. The
 * window then wants the processes that those facts name.
 */
void held_facts_save(struct held_facts *facts, struct history_table *histories);

/* The next recording needs the facts again. */
void held_facts_end_recording(struct held_facts *facts);

/* Drops what no window that begins at @tick or later would need. */
void held_facts_forget(struct held_facts *facts, u64 tick, u32 hz);

#endif
