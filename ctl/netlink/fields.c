// SPDX-License-Identifier: GPL-2.0
/* Stores each attribute of a nest in its field. */
#include "netlink/fields.h"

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
