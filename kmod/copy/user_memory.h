/* SPDX-License-Identifier: GPL-2.0 */
/* Reads user memory from an interrupt or from the scheduler. */
#ifndef _SS_USER_MEMORY_H
#define _SS_USER_MEMORY_H

#include <linux/types.h>

/*
 * Copies user memory of current->mm, with interrupts off. It takes no lock,
 * faults nothing in and reads no device. Pages that were never touched read as
 * zeros if @holes, and otherwise end the copy. Returns how much was copied.
 */
size_t ss_user_memory_read(void *to, unsigned long from, size_t size, bool holes);

#endif
