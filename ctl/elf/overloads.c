// SPDX-License-Identifier: GPL-2.0
/*
 * Demangling every symbol would take seconds. But a mangled name has its parameters
 * last, so only the symbols that begin most like it can be its overloads.
 */
#include "elf/overloads.h"

#include "elf/demangle.h"
#include "util/ranges.h"

#define NR_CANDIDATES 6
#define MAX_COMPARED 4096

/* A hash table of the symbols, with chains of their indexes plus one. */
struct overloads {
	const GArray *functions;
	u32 nr_chains;
	u32 *first;
	u32 *next;
	GHashTable *verdicts; /* By the address of the symbol. */
};

struct overload_candidate {
	const char *symbol;
	size_t shared;
};

/* Skips what can differ between overloads: "static", and "const" or "&" on a method. */
static const char *name_of(const char *symbol)
{
	const char *at = symbol + strlen("_Z");

	if (*at != 'N')
		return at + (*at == 'L');
	do
		at++;
	while (*at == 'r' || *at == 'V' || *at == 'K' || *at == 'R' ||
	       *at == 'O');
	return at;
}

bool may_be_overloaded(const char *symbol)
{
	const char *name;

	if (symbol[0] != '_' || symbol[1] != 'Z')
		return false;
	name = name_of(symbol);
	/* Both "std::" and its abbreviations begin with S. T and G are thunks and guards. */
	if (!*name || *name == 'S' || *name == 'T' || *name == 'G')
		return false;
	return *name != '9' || name[1] != '_' ||
	       !g_str_has_prefix(name, "9__gnu_cxx");
}

/* Of its length and its two ends, as a large program has megabytes of them. */
static u32 hash_identifier(const char *text, size_t length)
{
	u64 head = 0, tail = 0;

	if (length >= sizeof(head)) {
		memcpy(&head, text, sizeof(head));
		memcpy(&tail, text + length - sizeof(tail), sizeof(tail));
	} else {
		memcpy(&head, text, length);
	}
	return hash_bits(head + length + hash_bits(tail, 32), 32);
}

/* Of the identifiers that a name begins with, each a length and a text. */
static u32 hash_scopes(const char *symbol)
{
	const char *at = name_of(symbol);
	bool nested = symbol[2] == 'N';
	u32 hash = 0;

	do {
		size_t length = 0;

		for (at += *at == 'L'; *at >= '0' && *at <= '9'; at++)
			length = 10 * length + *at - '0';
		if (!length)
			break;
		length = strnlen(at, length);
		hash = 33 * hash + hash_identifier(at, length);
		at += length;
	} while (nested);
	return hash;
}

struct overloads *overloads_create(const GArray *functions)
{
	struct overloads *o = g_new0(struct overloads, 1);

	o->functions = functions;
	o->nr_chains = functions->len | 1;
	o->first = g_new0(u32, o->nr_chains);
	o->next = g_new(u32, functions->len);
	o->verdicts = g_hash_table_new(NULL, NULL);
	for (u32 i = 0; i < functions->len; i++) {
		const char *symbol = range_at(functions, i)->name;
		u32 *first;

		if (!may_be_overloaded(symbol))
			continue;
		first = &o->first[hash_scopes(symbol) % o->nr_chains];
		o->next[i] = *first;
		*first = i + 1;
	}
	return o;
}

void overloads_destroy(struct overloads *o)
{
	g_hash_table_unref(o->verdicts);
	g_free(o->next);
	g_free(o->first);
	g_free(o);
}

/* Keeps the best first. Clones of @symbol itself, such as its .cold part, are left out. */
static void rank(struct overload_candidate *best, const char *symbol,
		 const char *other)
{
	const char *a = name_of(symbol), *b = name_of(other);
	struct overload_candidate candidate = { other, 0 };

	for (; *a && *a != '.' && *a == *b; a++, b++)
		candidate.shared++;
	if ((!*a || *a == '.') && (!*b || *b == '.') && a - symbol == b - other)
		return;
	for (int i = 0; i < NR_CANDIDATES; i++) {
		struct overload_candidate displaced = best[i];

		if (candidate.shared > displaced.shared) {
			best[i] = candidate;
			candidate = displaced;
		}
	}
}

static bool are_twins(const char *a, const char *b)
{
	g_autofree char *a_name = demangle(a), *b_name = demangle(b);
	g_autofree char *a_whole = NULL, *b_whole = NULL;

	if (strcmp(a_name, b_name) != 0)
		return false;
	a_whole = demangle_with_parameters(a);
	b_whole = demangle_with_parameters(b);
	return strcmp(a_whole, b_whole) != 0;
}

static bool find_twin(const struct overloads *o, const char *symbol)
{
	struct overload_candidate best[NR_CANDIDATES] = {};
	u32 hash = hash_scopes(symbol), link = o->first[hash % o->nr_chains];

	for (int i = 0; link && i < MAX_COMPARED; i++, link = o->next[link - 1]) {
		const char *other = range_at(o->functions, link - 1)->name;

		if (hash_scopes(other) == hash)
			rank(best, symbol, other);
	}
	for (int i = 0; i < NR_CANDIDATES && best[i].symbol; i++) {
		if (are_twins(symbol, best[i].symbol))
			return true;
	}
	return false;
}

bool overloads_have_twin(struct overloads *o, const char *symbol)
{
	void *verdict;

	if (!g_hash_table_lookup_extended(o->verdicts, symbol, NULL, &verdict)) {
		verdict = GINT_TO_POINTER(find_twin(o, symbol));
		g_hash_table_insert(o->verdicts, (void *)symbol, verdict);
	}
	return verdict;
}
