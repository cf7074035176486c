/* SPDX-License-Identifier: GPL-2.0 */
/* Tells from an object's symbols which C++ functions differ only in their parameters. */
#ifndef SAMPCTL_ELF_OVERLOADS_H
#define SAMPCTL_ELF_OVERLOADS_H

#include <glib.h>
#include <stdbool.h>

struct overloads;

/* @functions is from symtab_read(), and must outlast the result. */
struct overloads *overloads_create(const GArray *functions);
void overloads_destroy(struct overloads *overloads);

/* False for all but C++, and for its standard library, where it would only be noise. */
bool may_be_overloaded(const char *symbol);

/* Whether another function has the name of the mangled @symbol, which must last. */
bool overloads_have_twin(struct overloads *overloads, const char *symbol);

#endif
