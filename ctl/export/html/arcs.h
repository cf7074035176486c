/* SPDX-License-Identifier: GPL-2.0 */
/* The wait-for graph of a whole selection, as the page draws it. */
#ifndef SAMPCTL_EXPORT_HTML_ARCS_H
#define SAMPCTL_EXPORT_HTML_ARCS_H

#include <jansson.h>

#include "analysis/verdict.h"

/*
 * A node is the threads of one role, or a device, a limit or a timer. An arc is
 * all the edges and links of one relation between two nodes. Both count from 1.
 */
struct arcs;

/* Weighs the arcs by the chains of @verdict, and marks their roots. */
struct arcs *arcs_create(const struct verdict *verdict);
void arcs_destroy(struct arcs *arcs);
DEFINE_DESTROY(arcs)

u32 arcs_thread_node(struct arcs *arcs, u32 thread, u32 name);
const char *arcs_node_name(const struct arcs *arcs, u32 node);

/* The arc of an edge that leaves the node @from at @tick. */
u32 arcs_find(struct arcs *arcs, u32 from, const struct edge *edge, u64 tick);

/* No chain begins at a thread that queues for a CPU, so this weighs its arc. */
void arcs_add_queueing(struct arcs *arcs, u32 arc, u64 samples);

/* Sets "calm" in @data, and "nodes" and "arcs" to those that have a weight. */
void arcs_put(const struct arcs *arcs, json_t *data);

#endif
