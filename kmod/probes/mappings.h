/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reports every fork, exec and executable mapping to the logs that want them. perf
 * can do that too, but then also writes two records for each thread on the machine.
 */
#ifndef _SS_MAPPINGS_H
#define _SS_MAPPINGS_H

#include "copy/map_log.h"

/* The module loads even if this kernel's mappings cannot be probed. */
void ss_mappings_init(void);
void ss_mappings_exit(void);

/* Fails with -EOPNOTSUPP on such a kernel. */
int ss_mappings_subscribe(struct ss_map_log *log);
/* No probe is writing to @log, or alerting its reader, on return. */
void ss_mappings_unsubscribe(struct ss_map_log *log);

#endif
