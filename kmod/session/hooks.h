/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks a session into the scheduler and the kernel's locks. */
#ifndef _SS_HOOKS_H
#define _SS_HOOKS_H

#include "probes/sampler.h"

int ss_hooks_init(void);

int ss_hooks_register(struct ss_sampler *sampler);
/* No probe of the session is running any more on return. */
void ss_hooks_unregister(struct ss_sampler *sampler);

#endif
