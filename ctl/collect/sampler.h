/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a session and turns it into records. */
#ifndef SAMPCTL_COLLECT_SAMPLER_H
#define SAMPCTL_COLLECT_SAMPLER_H

#include "netlink/session.h"
#include "recording/record.h"
#include "symbols/resolver.h"

/*
 * A thread of its own drains the module, so that loading symbols holds nothing
 * up. The sink is only ever called from the thread that calls these functions.
 */
struct sampler;

struct sampler_options {
	struct session_request session;
	struct symbol_options symbols;
	bool children_chosen; /* On the command line, either way. */
};

/*
 * Parses the target, --children, the sizes and the symbol options into a zeroed
 * struct sampler_options. The second adds --frequency.
 */
extern const struct argp target_argp;
extern const struct argp sampler_argp;

/* For a usage error. */
#define TARGET_USAGE "--tgid N, --all, --cgroup PATH or --name PATTERN"

bool sampler_has_target(const struct sampler_options *options);

/* Nothing reaches @sink before the first sampler_step(). */
struct sampler *sampler_create(const struct sampler_options *options,
			       struct sink *sink, GError **err);
void sampler_destroy(struct sampler *sampler);
DEFINE_DESTROY(sampler)

/* Passes on the records of one drain, which takes about 100 ms to come. */
bool sampler_step(struct sampler *sampler, GError **err);

/* Whether the end record has been passed on. */
bool sampler_ended(const struct sampler *sampler);

/* Asks the session to end; go on stepping until it has. Safe in a signal handler. */
void sampler_stop(struct sampler *sampler);

/* As of the latest step. */
const struct session_status *sampler_status(const struct sampler *sampler);

/* Adds the culprits met outside the target to @request. True if any was new. */
bool sampler_add_outsiders(const struct sampler *sampler,
			   struct session_request *request);

#endif
