/* SPDX-License-Identifier: GPL-2.0 */
/* Asks the module which of the kernel's symbols holds an address. */
#ifndef SAMPCTL_NETLINK_SYMBOL_H
#define SAMPCTL_NETLINK_SYMBOL_H

#include "netlink/transport.h"

struct symbol_reply {
	const char *name; /* Interned, or NULL if no symbol holds the address. */
	const char *module; /* Interned, or NULL. */
	u64 offset;
};

/* Fails with a module that lacks the command. */
bool symbol_lookup(struct transport *transport, u64 addr,
		   struct symbol_reply *symbol, GError **err);

#endif
