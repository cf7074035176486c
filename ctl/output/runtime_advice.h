/* SPDX-License-Identifier: GPL-2.0 */
/* Says how to see the functions of a program in Python, JavaScript or Java. */
#ifndef SAMPCTL_OUTPUT_RUNTIME_ADVICE_H
#define SAMPCTL_OUTPUT_RUNTIME_ADVICE_H

#include "profile/selection.h"

/*
 * Adds to @sentences one for each runtime that hides its program's functions in
 * the selected samples, and one if other code is in no file and has no names.
 */
void add_runtime_advice(GPtrArray *sentences, const struct selection *sel);

/*
 * Whether @note says that a perf map is missing. Such a note does not name the
 * runtime, so the advice takes its place.
 */
bool note_is_of_missing_map(const struct profile *profile,
			    const struct note_record *note);

#endif
