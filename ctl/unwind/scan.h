/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Infers rules from x86-64 machine code, for code that has neither CFI nor a
 * frame pointer: musl, and much assembly.
 */
#ifndef SAMPCTL_UNWIND_SCAN_H
#define SAMPCTL_UNWIND_SCAN_H

#include "unwind/rule.h"

/* Access to the machine code. */
struct code {
	/* Returns how many bytes there were. */
	size_t (*read)(void *data, u64 addr, void *buffer, size_t size);
	void *data;
};

/* @start is the function's address, or 0. Returns NULL if no rule is certain. */
struct rule *scan_rule(const struct code *code, u64 start, u64 addr,
		       bool is_return);

/* Whether the x86 code at @from runs on to @to, past calls but no jump. */
bool scan_runs_on(const struct arch *arch, const struct code *code, u64 from,
		  u64 to);

/* Whether the bytes before @addr can be read as a call. */
bool scan_follows_call(const struct code *code, u64 addr);

#endif
