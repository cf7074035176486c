// SPDX-License-Identifier: GPL-2.0
/* Does without dwarf_attr_integrate(), for the reason that die_string.h gives. */
#include "elf/die_links.h"

#include <dwarf.h>

#include "elf/die_string.h"

bool die_number(Dwarf_Die *die, unsigned int name, Dwarf_Word *value)
{
	Dwarf_Attribute attr;

	return !dwarf_formudata(dwarf_attr(die, name, &attr), value);
}

bool die_flag(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;
	bool flag;

	return !dwarf_formflag(dwarf_attr(die, name, &attr), &flag) && flag;
}

bool die_follow(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;

	return dwarf_formref_die(dwarf_attr(die, name, &attr), die);
}

bool die_follow_origin(Dwarf_Die *die)
{
	return die_follow(die, DW_AT_abstract_origin) ||
	       die_follow(die, DW_AT_specification);
}

bool die_find_owner(Dwarf_Die *die, unsigned int name)
{
	for (int i = 0; !dwarf_hasattr(die, name); i++) {
		if (i == MAX_DIE_LINKS || !die_follow_origin(die))
			return false;
	}
	return true;
}

const char *die_inherited_string(const Dwarf_Die *die, unsigned int name)
{
	Dwarf_Die owner = *die;

	return die_find_owner(&owner, name) ? die_string(&owner, name) : NULL;
}
