// SPDX-License-Identifier: GPL-2.0
/* Looks up an address's rule and frames on first use, and caches them. */
#include "symbols/code_site.h"

#include "symbols/rules.h"

const struct code_site *code_site_at(struct elf_object *object, u64 addr,
				     u32 flags)
{
	bool is_return = flags & FRAME_RETURN;
	u64 key = addr << 1 | is_return;
	struct code_site *site = g_hash_table_lookup(object->sites, &key);

	if (site)
		return site;
	site = g_new0(struct code_site, 1);
	site->key = key;
	site->rule = rules_find(object, addr, is_return);
	/* A signal trampoline made no call, so name its own address. */
	if (site->rule->flags & RULE_SIGNAL)
		flags = 0;
	site->frames = elf_object_frames(object, addr, flags);
	g_hash_table_add(object->sites, site);
	return site;
}

bool is_return_site(struct elf_object *object, u64 addr)
{
	void *key = GSIZE_TO_POINTER(addr), *verdict;

	if (!g_hash_table_lookup_extended(object->return_sites, key, NULL,
					  &verdict)) {
		verdict = GINT_TO_POINTER(rules_can_return_to(object, addr));
		g_hash_table_insert(object->return_sites, key, verdict);
	}
	return verdict;
}
