/* SPDX-License-Identifier: GPL-2.0 */
/* The texts and stacks that the page's other data refers to by number. */
#ifndef SAMPCTL_EXPORT_HTML_TABLES_H
#define SAMPCTL_EXPORT_HTML_TABLES_H

#include <jansson.h>

#include "export/joined_stack.h"

struct page_tables;

struct page_tables *page_tables_create(const struct profile *profile);
void page_tables_destroy(struct page_tables *tables);
DEFINE_DESTROY(page_tables)

/* The empty text is 0. The second of these frees @text. */
u32 page_text(struct page_tables *tables, const char *text);
u32 page_take_text(struct page_tables *tables, char *text);

/* The innermost call of a stack, or 0 if it has no frame. */
u32 page_call(struct page_tables *tables, const struct joined_stack *joined);

/* Sets "texts", "frames" and "calls" in @data. */
void page_tables_put(struct page_tables *tables, json_t *data);

/* A table of numbers is a string of varints, row after row. */
void page_put_row(GString *table, const u64 *numbers, size_t count);

#define page_row(table, ...)                              \
	page_put_row(table, (const u64[]){ __VA_ARGS__ }, \
		     sizeof((const u64[]){ __VA_ARGS__ }) / sizeof(u64))

/* Sets @key in @data to @table, under gzip and in base64. */
void page_put_table(json_t *data, const char *key, const GString *table);

#endif
