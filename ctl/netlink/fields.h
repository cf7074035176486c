/* SPDX-License-Identifier: GPL-2.0 */
/* Copies netlink attributes into the fields of a struct, by a table. */
#ifndef SAMPCTL_NETLINK_FIELDS_H
#define SAMPCTL_NETLINK_FIELDS_H

#include <netlink/attr.h>
#include <string.h>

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
static inline bool field_store(const struct attr_field *table, size_t count,
			       const struct nlattr *attr, void *object)
{
	size_t type = attr_type(attr), size = attr->nla_len - NLA_HDRLEN;
	const void *from = attr + 1;
	char *to;

	if (type >= count || !table[type].size)
		return true;
	if (table[type].exact ? size != table[type].size : size > table[type].size)
		return false;

	/* A constant size lets the copy be one load. */
	to = (char *)object + table[type].offset;
	if (size == sizeof(u32))
		memcpy(to, from, sizeof(u32));
	else if (size == sizeof(u64))
		memcpy(to, from, sizeof(u64));
	else
		memcpy(to, from, size);
	return true;
}

/* The same for each attribute of a nest. */
bool fields_store(const struct attr_field *table, size_t count,
		  const struct nlattr *nest, void *object);

#endif
