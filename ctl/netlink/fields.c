// SPDX-License-Identifier: GPL-2.0
#include "netlink/fields.h"

#include <string.h>

bool field_store(const struct field *table, size_t count,
		 const struct nlattr *attr, void *object)
{
	size_t type = nla_type(attr), size = nla_len(attr);

	if (type >= count || !table[type].size)
		return true;
	if (table[type].exact ? size != table[type].size : size > table[type].size)
		return false;
	memcpy((char *)object + table[type].offset, nla_data(attr), size);
	return true;
}

bool fields_store(const struct field *table, size_t count,
		  const struct nlattr *nest, void *object)
{
	const struct nlattr *attr;
	int left;

	nla_for_each_nested(attr, nest, left) {
		if (!field_store(table, count, attr, object))
			return false;
	}
	return true;
}
