// SPDX-License-Identifier: GPL-2.0
/* Makes the checks of a string's bounds that libdw leaves out. */
#include "elf/die_string.h"

#include <dwarf.h>
#include <glib.h>

static int step_over(Dwarf_Attribute *attr G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
	return DWARF_CB_OK;
}

/* libdw takes the offset of the section's end for one within it. */
static const char *indexed_string(Dwarf *dwarf, Dwarf_Attribute *attr)
{
	const char *text = dwarf_formstring(attr);
	const char *first = dwarf_getstring(dwarf, 0, NULL);

	return text && first ? dwarf_getstring(dwarf, text - first, NULL) : NULL;
}

const char *die_string(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attr;

	if (!dwarf_attr(die, name, &attr))
		return NULL;
	switch (attr.form) {
	case DW_FORM_string:
		/* Its end is looked for only when it is stepped over. */
		return dwarf_getattrs(die, step_over, NULL, 0) == 1 ?
			       dwarf_formstring(&attr) :
			       NULL;
	case DW_FORM_strx:
	case DW_FORM_strx1 ... DW_FORM_strx4:
	case DW_FORM_GNU_str_index:
		return indexed_string(dwarf_cu_getdwarf(die->cu), &attr);
	default:
		return dwarf_formstring(&attr);
	}
}
