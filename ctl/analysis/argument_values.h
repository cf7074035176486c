/* SPDX-License-Identifier: GPL-2.0 */
/* Counts the samples of a function by the value of each of its arguments. */
#ifndef SAMPCTL_ANALYSIS_ARGUMENT_VALUES_H
#define SAMPCTL_ANALYSIS_ARGUMENT_VALUES_H

#include "profile/tally.h"
#include "util/intern.h"

/* As a state: the sample has the function, but no values for it. */
#define VALUE_NOT_RECORDED NR_VALUE_STATES

struct counted_function {
	const char *key; /* Its name. */
	struct tally tally;
	bool has_values;
	GPtrArray *arguments; /* struct counted_argument, in their order. */
};

struct counted_argument {
	struct counted_argument_key {
		const struct counted_function *function;
		const char *name;
		u64 position;
	} key;
	struct tally tally; /* The samples in which it was recorded. */
	GPtrArray *values; /* struct counted_value, the commonest first. */
};

struct counted_value {
	struct counted_value_key {
		const struct counted_argument *argument;
		const char *text; /* Empty unless it is known. */
		u64 state;
	} key;
	struct tally tally;
};

struct argument_values {
	struct tally all; /* Of the selection. */
	GPtrArray *ranked; /* struct counted_function, by their samples. */

	struct intern *functions;
	struct intern *arguments;
	struct intern *values;
};

/*
 * Of the functions that match @pattern. Where one recurs, its innermost call counts.
 * Fails unless the recording has values for one of them.
 */
struct argument_values *argument_values_create(const struct selection *sel,
					       const char *pattern, GError **err);
void argument_values_destroy(struct argument_values *counts);
DEFINE_DESTROY(argument_values)

#endif
