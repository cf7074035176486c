/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_PEEK_H
#define _SS_PEEK_H

#include <linux/mm.h>
#include <linux/uaccess.h>

/*
 * Reads a slab object that may have been freed, through a pointer that may have
 * come from one. Whatever the pointer holds, nothing but RAM is touched.
 */
static inline bool ss_peek_bytes(void *to, const void *from, size_t size)
{
	return virt_addr_valid(from) && !copy_from_kernel_nofault(to, from, size);
}

#define ss_peek(to, from) ss_peek_bytes(to, from, sizeof(*(to)))

#endif
