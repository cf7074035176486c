/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns the registers, stack bytes and kernel addresses of a capture into
 * numbered stacks of named frames.
 */
#ifndef SAMPCTL_SYMBOLS_RESOLVER_H
#define SAMPCTL_SYMBOLS_RESOLVER_H

#include "recording/dictionary.h"
#include "symbols/options.h"
#include "symbols/user_capture.h"
#include "util/error.h"

/*
 * A resolver follows the mappings of processes from its creation on, and is
 * used from one thread. Times are CLOCK_MONOTONIC; ids are those of sampctl's
 * PID namespace.
 */
struct resolver;

/* @children: whether the descendants of the targets are sampled too. */
struct resolver *resolver_create(const struct symbol_options *options,
				 struct dictionary *dict, bool children,
				 GError **err);
void resolver_destroy(struct resolver *resolver);
DEFINE_DESTROY(resolver)

/* The part of it that unwinds user stacks. */
struct user_resolver *resolver_user(struct resolver *resolver);

/* Has the loaded module name kernel addresses, if it can. */
void resolver_use_module(struct resolver *resolver);

/* Loads now what the first kernel stack would have to wait for. */
void resolver_preload_kernel(struct resolver *resolver);

/* The same for the file that a process has mapped at @addr. */
void resolver_preload_user(struct resolver *resolver, u32 tgid, u64 addr);

/*
 * Starts to read a process's mappings while it lives, without waiting.
 * Any other process is read when a capture first names it.
 */
void resolver_expect(struct resolver *resolver, u32 tgid);

/* The same for a process whose capture of @time_ns is about to be unwound. */
void resolver_read_ahead(struct resolver *resolver, u32 tgid, u64 time_ns);

/*
 * Promises that no capture older than @time_ns will come, to free old mappings.
 */
void resolver_advance(struct resolver *resolver, u64 time_ns);

/* @addrs are return addresses, innermost first. If @exact, the first is a PC. */
u32 resolver_kernel_stack(struct resolver *resolver, const u64 *addrs,
			  size_t count, bool exact);

u32 resolver_user_stack(struct resolver *resolver,
			const struct user_capture *capture,
			enum stack_quality *quality);

/*
 * Does on @nr_threads what it can of resolver_user_stack() for each capture, and
 * leaves that in its early walk. It changes no result and makes no record.
 */
void resolver_walk_early(struct resolver *resolver, struct user_capture *captures,
			 u32 count, u32 nr_threads);

/* "symbol" or "symbol+0x10" for a variable's address, to be freed; or NULL. */
char *resolver_user_variable(struct resolver *resolver, u32 tgid, u64 time_ns,
			     u64 addr);
char *resolver_kernel_variable(struct resolver *resolver, u64 addr);

#endif
