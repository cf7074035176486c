/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_NETLINK_FIELDS_H
#define SAMPCTL_NETLINK_FIELDS_H

#include <netlink/attr.h>

#include "util/types.h"

/* Where in a struct an attribute goes. A table of these is indexed by type. */
struct field {
	u16 offset;
	u16 size; /* 0: the attribute has no field. */
	bool exact; /* Otherwise the attribute may be shorter. */
};

#define FIELD(type, member, is_exact)                                            \
	{                                                                        \
		offsetof(type, member), sizeof(((type *)NULL)->member), is_exact \
	}
#define NUMBER(type, member) FIELD(type, member, true)
#define BYTES(type, member) FIELD(type, member, false)

/* Returns false if @attr does not fit. One that has no field is passed over. */
bool field_store(const struct field *table, size_t count,
		 const struct nlattr *attr, void *object);

/* The same for each attribute of a nest. */
bool fields_store(const struct field *table, size_t count,
		  const struct nlattr *nest, void *object);

#endif
