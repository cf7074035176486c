/* SPDX-License-Identifier: GPL-2.0 */
/* Connects a session's probes to the kernel's tracepoints. */
#ifndef _SS_TRACEPOINTS_H
#define _SS_TRACEPOINTS_H

#include "probes/sampler.h"

/* Finds the tracepoints, most of which are not exported. */
int ss_tracepoints_init(void);

int ss_tracepoints_register(struct ss_sampler *sampler);
/* No probe of the session is running any more on return. */
void ss_tracepoints_unregister(struct ss_sampler *sampler);

#endif
