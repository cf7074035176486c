/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_NETLINK_H
#define _SS_NETLINK_H

#include <net/genetlink.h>

extern struct genl_family ss_family;

#endif
