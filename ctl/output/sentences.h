/* SPDX-License-Identifier: GPL-2.0 */
/* The verdict in words. */
#ifndef SAMPCTL_OUTPUT_SENTENCES_H
#define SAMPCTL_OUTPUT_SENTENCES_H

#include "analysis/verdict.h"
#include "output/screen.h"

#define MAX_DEADLOCKS 3

/* At least one. Each begins with a few words and a colon. */
GPtrArray *verdict_sentences(const struct verdict *verdict);

/* @sentence with its opening words styled. To be freed. */
char *sentence_styled(const char *sentence);

/* The first sentence of the verdict on @sel, styled. To be freed. */
char *headline_of(const struct selection *sel);

#endif
