/* SPDX-License-Identifier: GPL-2.0 */
/* Runs finders outside a session, and spells their facts out. */
#ifndef SELFTESTS_WAITS_RIVALS_ANSWERS_H
#define SELFTESTS_WAITS_RIVALS_ANSWERS_H

#include "waits/finders/table.h"

/* "KIND,NAME/ID,NAME,DETAIL,SCOPE,VALUE" for each, joined by blanks. To be freed. */
char *facts_text(const GPtrArray *facts);

/* Runs all the passes, each when it is due, and returns that text. */
char *answer_question(const struct question *question);

/* A search that only collects facts. Ending it gives their text. */
struct search *collecting_search(void);
char *end_search(struct search *search);

#endif
