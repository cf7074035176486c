// SPDX-License-Identifier: GPL-2.0
/* Runs inquiries as the finder thread does, and prints facts. */
#include "waits/rivals/answers.h"

#include "util/clock.h"

static const char *const kind_names[NR_FACT_KINDS] = {
	[FACT_NOTHING] = "nothing",	  [FACT_HOLDER] = "holder",
	[FACT_COMPETITOR] = "competitor", [FACT_DEVICE] = "device",
	[FACT_LIMIT] = "limit",		  [FACT_OBJECT] = "object",
};

char *facts_text(const GPtrArray *facts)
{
	GString *text = g_string_new(NULL);

	for (u32 i = 0; i < facts->len; i++) {
		const struct finder_fact *fact = facts->pdata[i];

		g_string_append_printf(text, "%s%s,%s", i ? " " : "",
				       kind_names[fact->kind], fact->comm ?: "");
		if (fact->tgid)
			g_string_append_printf(text, "/%u", fact->tgid);
		g_string_append_printf(text, ",%s,%s,%s,%" PRIu64,
				       fact->name ?: "", fact->detail ?: "",
				       fact->scope ?: "", fact->value);
	}
	return g_string_free(text, FALSE);
}

char *answer_question(const struct question *question)
{
	struct inquiry *inquiry __destroy(inquiry) = inquiry_create(question);

	for (;;) {
		struct round *round __destroy(round) = round_create();
		u64 due_ns = inquiry_advance(inquiry, round, now_ns());
		u64 now = now_ns();

		if (!due_ns)
			return facts_text(inquiry->facts);
		if (due_ns > now)
			g_usleep((due_ns - now) / NSEC_PER_USEC + 1);
	}
}

struct search *collecting_search(void)
{
	static const struct question nobody = { .tid = INT32_MAX,
						.tgid = INT32_MAX };

	return search_create(&nobody, NULL,
			     g_ptr_array_new_with_free_func(
				     (GDestroyNotify)finder_fact_destroy));
}

char *end_search(struct search *search)
{
	g_autoptr(GPtrArray) facts = search->facts;

	search_destroy(search);
	return facts_text(facts);
}
