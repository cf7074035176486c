/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses the threads that a fact names in place of their process. */
#ifndef SAMPCTL_WAITS_FINDERS_THREAD_CHOICE_H
#define SAMPCTL_WAITS_FINDERS_THREAD_CHOICE_H

#include "waits/finders/search.h"

/*
 * Adds @fact once for each of the few most telling threads of its @tgid,
 * the best first. Returns false if that process is dead, or is sampctl.
 */
bool search_add_process(struct search *search, const struct finder_fact *fact);

#endif
