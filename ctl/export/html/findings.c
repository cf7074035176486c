// SPDX-License-Identifier: GPL-2.0
/* Asks output/ for each text, so that the page and the terminal cannot differ. */
#include "export/html/findings.h"

#include <stdlib.h>
#include <string.h>

#include "export/html/reason.h"
#include "output/caveats.h"
#include "output/frames.h"
#include "output/gain_text.h"
#include "output/hint.h"
#include "output/phrases.h"
#include "output/sentences.h"
#include "output/wait_tables.h"
#include "views/summary.h"

#define SUMMARY_WIDTH 120
#define MAX_SYMBOL_NOTES 10

static void put_summary(const struct selection *sel, json_t *data)
{
	char *text = NULL;
	size_t size = 0;
	struct screen screen = { .file = open_memstream(&text, &size),
				 .width = SUMMARY_WIDTH };

	if (!screen.file)
		g_error("out of memory");
	summary_show(&screen, sel);
	fclose(screen.file);
	json_object_set_new(data, "summary", json_string(text));
	json_object_set_new(data, "heading",
			    json_stringn(text, strcspn(text, "\n")));
	free(text);
}

/* "held by b/12", "read pipe", "woken by c/13": the main chain, past the wait. */
static json_t *chain_json(const struct profile *p, const struct wait *wait)
{
	const struct link *last = wait_last_link(wait);
	g_autoptr(GPtrArray) steps = NULL;

	if (!last)
		return json_array();
	steps = chain_steps(p, last);
	g_ptr_array_remove_index(steps, 0);
	return strings_json(steps);
}

static json_t *wait_json(const struct groups *groups, const struct wait *wait)
{
	const struct profile *p = groups->sel->profile;
	struct run run = wait_example(wait);
	u32 stack = groups_call_site(groups, run.user_stack);
	struct estimate share = tally_estimate(&wait->tally, &wait->group->tally);
	g_autofree char *who = group_text(wait->group);
	g_autofree char *what = wait_text(p, wait);
	g_autofree char *site = stack ? frame_brief(profile_leaf(p, stack)) :
					NULL;

	return json_pack("{sisssssssisssIsisssssosb}", "id", wait->id, "threads",
			 who, "what", what, "site", site ?: "", "reason",
			 reason_of(&run, judgement_is_calm(wait->judgement)),
			 "share", word_estimate(share).text, "samples",
			 wait->tally.samples, "count", wait->lengths->len,
			 "typical", word_duration(wait->typical_ns).text,
			 "longest", word_duration(wait->longest_ns).text, "chain",
			 chain_json(p, wait), "deadlock", wait->deadlock);
}

void findings_put(const struct verdict *verdict, json_t *data)
{
	const struct waits *waits = verdict->waits;
	g_autoptr(GPtrArray) sentences = verdict_sentences(verdict);
	g_autoptr(GPtrArray)
		caveats = caveats_of(waits->groups, MAX_SYMBOL_NOTES);
	g_autofree char *hint = verdict_hint(verdict);
	g_autofree char *gain = top_gain_text(verdict);
	json_t *rows = json_array();

	for (u32 i = 0; i < waits->ranked->len; i++)
		json_array_append_new(rows, wait_json(waits->groups,
						      waits->ranked->pdata[i]));
	put_summary(waits->groups->sel, data);
	json_object_set_new(data, "sentences", strings_json(sentences));
	json_object_set_new(data, "gain", json_string(gain ?: ""));
	json_object_set_new(data, "hint", json_string(hint ?: ""));
	json_object_set_new(data, "caveats", strings_json(caveats));
	json_object_set_new(data, "waits", rows);
	json_object_set_new(data, "estimated",
			    json_boolean(waits->chains->estimated));
}
