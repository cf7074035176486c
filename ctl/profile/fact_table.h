/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps what the culprit finders learned, by the waits that it is about. */
#ifndef SAMPCTL_PROFILE_FACT_TABLE_H
#define SAMPCTL_PROFILE_FACT_TABLE_H

#include "recording/record.h"
#include "util/intern.h"

/* The waits that a fact stands for. */
struct fact_subject {
	u32 tgid;
	u32 kind;
	u32 resource;
	u32 user_stack;
	u32 volume;
};

/* With a @kind of 0, the subject is the process's use of the CPU. */
struct fact_subject fact_subject_of(u32 tgid, u8 kind, u32 resource, u32 volume,
				    u32 user_stack);

/* What was found at one tick, the best first. */
struct fact_set {
	const struct fact_record *facts;
	u32 count;
};

struct intern *fact_table_create(void);
void fact_table_destroy(struct intern *table);
void fact_table_add(struct intern *table, struct fact_subject subject,
		    const struct fact_record *fact);

/* The last set from before @end_tick or, failing that, the first. May be empty. */
struct fact_set fact_table_find(const struct intern *table,
				struct fact_subject subject, u64 end_tick);

/* Frees the sets that were replaced before @tick. */
void fact_table_forget(struct intern *table, u64 tick);

#define for_each_fact(set, fact)                           \
	for (const struct fact_record *fact = (set).facts; \
	     fact && fact < (set).facts + (set).count; fact++)

/* NULL if there is none of @kind. */
const struct fact_record *fact_first(struct fact_set set, enum fact_kind kind);

#endif
