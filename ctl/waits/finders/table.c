// SPDX-License-Identifier: GPL-2.0
/* The table of finders, and the running of those that a question names. */
#include "waits/finders/table.h"

#include "waits/finders/cpu_users.h"
#include "waits/finders/memory_limit.h"
#include "waits/finders/peers.h"
#include "waits/finders/storage.h"

/* In the order in which they run. */
static const struct {
	u32 bits; /* Of enum finder. */
	void (*find)(struct search *search);
} finders[] = {
	{ STORAGE_FINDERS, find_storage },
	{ FIND_MEMORY_LIMIT, find_memory_limit },
	{ FIND_CPU_LIMIT | FIND_CPU_USERS, find_cpu },
	{ FIND_FILE_LOCK, find_file_lock },
	{ FIND_PEER, find_peer },
	{ FIND_POLLED, find_polled },
	{ FIND_CHILD, find_child },
	{ FIND_OWN_CHILDREN, find_own_children },
	{ FIND_FANOTIFY, find_fanotify },
	{ FIND_FUSE_SERVER, find_fuse_server },
	{ FIND_TRACER, find_tracer },
};

struct inquiry *inquiry_create(const struct question *question)
{
	struct inquiry *inquiry = g_new0(struct inquiry, 1);

	inquiry->question = *question;
	inquiry->searches =
		g_ptr_array_new_with_free_func((GDestroyNotify)search_destroy);
	inquiry->facts = g_ptr_array_new_with_free_func(
		(GDestroyNotify)finder_fact_destroy);
	for (size_t i = 0; i < G_N_ELEMENTS(finders); i++) {
		if (question->finders & finders[i].bits)
			g_ptr_array_add(inquiry->searches,
					search_create(&inquiry->question,
						      finders[i].find,
						      inquiry->facts));
	}
	return inquiry;
}

void inquiry_destroy(struct inquiry *inquiry)
{
	g_ptr_array_unref(inquiry->searches);
	g_ptr_array_unref(inquiry->facts);
	g_free(inquiry);
}

u64 inquiry_advance(struct inquiry *inquiry, struct round *round, u64 due_ns)
{
	u64 next_ns = 0;

	for (u32 i = 0; i < inquiry->searches->len;) {
		struct search *search = inquiry->searches->pdata[i];

		if (search->again_ns <= due_ns)
			search_run_pass(search, round);
		if (!search->again_ns) {
			inquiry->cut_short |= search->cut_short;
			g_ptr_array_remove_index(inquiry->searches, i);
			continue;
		}
		if (!next_ns || search->again_ns < next_ns)
			next_ns = search->again_ns;
		i++;
	}
	/* All zeros is FACT_NOTHING. */
	if (!next_ns && !inquiry->facts->len)
		g_ptr_array_add(inquiry->facts, g_new0(struct finder_fact, 1));
	return next_ns;
}
