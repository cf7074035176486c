/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_PROBES_H
#define _SS_PROBES_H

struct ss_session;

/* Finds the tracepoints, most of which are not exported. */
int ss_probes_init(void);

int ss_probes_register(struct ss_session *session);
/* No probe of the session is running any more on return. */
void ss_probes_unregister(struct ss_session *session);

#endif
