/* SPDX-License-Identifier: GPL-2.0 */
/* Names a kernel address, which spares a reader all of /proc/kallsyms. */
#ifndef _SS_SYMBOL_H
#define _SS_SYMBOL_H

#include <net/genetlink.h>

/* Answers a SYMBOL request. The caller has checked its privilege. */
int ss_symbol_reply(const struct genl_family *family, struct genl_info *info);

#endif
