/* SPDX-License-Identifier: GPL-2.0 */
/* Loads the symbols that nearly every stack needs, before a session begins. */
#ifndef SAMPCTL_COLLECT_WARM_UP_H
#define SAMPCTL_COLLECT_WARM_UP_H

#include "netlink/session.h"
#include "symbols/resolver.h"

/*
 * Does so only for a session that the loading would distort, or that loses nothing
 * by starting later. This adds to the resolver's dictionary.
 */
void warm_up(struct resolver *resolver, const struct session_request *request,
	     const struct symbol_options *symbols);

#endif
