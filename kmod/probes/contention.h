/* SPDX-License-Identifier: GPL-2.0 */
/* The probes of the tracepoints for lock contention. */
#ifndef _SS_CONTENTION_H
#define _SS_CONTENTION_H

void ss_contention_begin(void *sampler, void *address, unsigned int flags);
void ss_contention_end(void *sampler, void *address, int result);

#endif
