// SPDX-License-Identifier: GPL-2.0
/* Checks the size of each attribute, and stores it in its field. */
#include "netlink/fields.h"

#include <string.h>

bool field_store(const struct attr_field *table, size_t count,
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

bool fields_store(const struct attr_field *table, size_t count,
		  const struct nlattr *nest, void *object)
{
	const struct nlattr *attr;
	int left;

	for_each_attr(attr, nla_data(nest), nla_len(nest), left) {
		if (!field_store(table, count, attr, object))
			return false;
	}
	return true;
}
