/* SPDX-License-Identifier: GPL-2.0 */
/* Runs finders outside a session, and spells their facts out. */
#ifndef SELFTESTS_WAITS_RIVALS_ANSWERS_H
#define SELFTESTS_WAITS_RIVALS_ANSWERS_H

#include "waits/finders/table.h"

/* "KIND,NAME/ID,NAME,DETAIL,SCOPE,VALUE" for each, joined by blanks. To be freed. */
char *facts_text(const GPtrArray *facts);

/* Fills in the system call of the question's thread, and the file that it names. */
void read_call(struct question *question);

/* Runs all the passes, each when it is due. */
void run_inquiry(struct inquiry *inquiry);

/* Does that, and returns the text of the facts. */
char *answer_question(const struct question *question);

/* A search that only collects facts. Ending it gives their text. */
struct search *collecting_search(void);
char *end_search(struct search *search);

#endif
