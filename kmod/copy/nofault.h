/* SPDX-License-Identifier: GPL-2.0 */
/* Reads kernel objects without holding a lock or a reference. */
#ifndef _SS_NOFAULT_H
#define _SS_NOFAULT_H

#include <linux/mm.h>
#include <linux/uaccess.h>

/*
 * Reads a slab object that may have been freed, through a pointer that may have
 * come from one. Whatever the pointer holds, nothing but RAM is touched.
 */
static inline bool ss_read_bytes_nofault(void *to, const void *from, size_t size)
{
	return virt_addr_valid(from) && !copy_from_kernel_nofault(to, from, size);
}

#define ss_read_nofault(to, from) ss_read_bytes_nofault(to, from, sizeof(*(to)))

#endif
