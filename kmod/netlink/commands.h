/* SPDX-License-Identifier: GPL-2.0 */
/* The generic netlink family. */
#ifndef _SS_COMMANDS_H
#define _SS_COMMANDS_H

#include <net/genetlink.h>

extern struct genl_family ss_family;

#endif
