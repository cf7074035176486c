/* SPDX-License-Identifier: GPL-2.0 */
/* Copies netlink attributes into the fields of a struct, by a table. */
#ifndef SAMPCTL_NETLINK_FIELDS_H
#define SAMPCTL_NETLINK_FIELDS_H

#include <netlink/attr.h>

#include "util/types.h"

/* Where in a struct an attribute goes. A table of these is indexed by type. */
struct attr_field {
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

/* Inline, because calls to libnl's accessors would be most of an event's cost. */
static inline u16 attr_type(const struct nlattr *attr)
{
	return attr->nla_type & NLA_TYPE_MASK;
}

static inline bool attr_fits(const struct nlattr *attr, int left)
{
	return left >= NLA_HDRLEN && attr->nla_len >= NLA_HDRLEN &&
	       attr->nla_len <= left;
}

static inline const struct nlattr *attr_next(const struct nlattr *attr, int *left)
{
	*left -= NLA_ALIGN(attr->nla_len);
	return (const void *)attr + NLA_ALIGN(attr->nla_len);
}

#define for_each_attr(attr, first, size, left)                     \
	for (attr = (first), left = (size); attr_fits(attr, left); \
	     attr = attr_next(attr, &left))

/* Returns false if @attr does not fit. One that has no field is passed over. */
bool field_store(const struct attr_field *table, size_t count,
		 const struct nlattr *attr, void *object);

/* The same for each attribute of a nest. */
bool fields_store(const struct attr_field *table, size_t count,
		  const struct nlattr *nest, void *object);

#endif
