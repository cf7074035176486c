/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_UMEM_H
#define _SS_UMEM_H

#include <linux/types.h>

/*
 * Copies user memory of current->mm, with interrupts off. It takes no lock,
 * faults nothing in and reads no device. Pages that were never touched read as
 * zeros if @holes, and otherwise end the copy. Returns how much was copied.
 */
size_t ss_umem_read(void *to, unsigned long from, size_t size, bool holes);

#endif
