/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the attributes of an untrusted DIE, and follows its links to others. */
#ifndef SAMPCTL_ELF_DIE_LINKS_H
#define SAMPCTL_ELF_DIE_LINKS_H

#include <elfutils/libdw.h>
#include <stdbool.h>

/* Links can form a circle, so no more than this many are followed in a row. */
#define MAX_DIE_LINKS 8

/* Declares @child as each child of @parent. */
#define for_each_child(parent, child)                                     \
	for (Dwarf_Die child,                                             \
	     *child##_left = dwarf_child(parent, &child) ? NULL : &child; \
	     child##_left;                                                \
	     child##_left = dwarf_siblingof(&child, &child) ? NULL : &child)

/* Leaves @value alone unless @die itself has the attribute. */
bool die_number(Dwarf_Die *die, unsigned int name, Dwarf_Word *value);
bool die_flag(Dwarf_Die *die, unsigned int name);

/* Moves @die to the one that its attribute refers to. */
bool die_follow(Dwarf_Die *die, unsigned int name);

/* Moves from a function or a parameter towards its declaration. */
bool die_follow_origin(Dwarf_Die *die);

/* Moves that way to the DIE that has the attribute, if there is one. */
bool die_find_owner(Dwarf_Die *die, unsigned int name);

/* The string of that DIE, or NULL. */
const char *die_inherited_string(const Dwarf_Die *die, unsigned int name);

#endif
