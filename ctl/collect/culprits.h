/* SPDX-License-Identifier: GPL-2.0 */
/* Puts the topics that are due to the finders, and records their answers. */
#ifndef SAMPCTL_COLLECT_CULPRITS_H
#define SAMPCTL_COLLECT_CULPRITS_H

#include "collect/objects.h"
#include "collect/topics.h"
#include "util/error.h"

struct culprits;

struct culprits *culprits_create(struct dictionary *dict, struct sink *sink,
				 GError **err);
void culprits_destroy(struct culprits *culprits);

/*
 * After each drain. Sends the facts that have come, and adds the ids of the
 * threads to be followed to the set @outsiders. Only after the last drain does
 * it wait for the finders. @behind says that later drains are waiting to be read.
 */
void culprits_step(struct culprits *culprits, struct topics *topics,
		   struct objects *objects, const struct session_status *status,
		   bool behind, GHashTable *outsiders);

#endif
