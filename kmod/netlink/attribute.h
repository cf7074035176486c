/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Appends attributes to a message, as nla_put() does. That makes five calls for
 * each, which would be most of what the kernel spends on a drain of small events.
 *
 * All of these return nonzero when they run out of room.
 */
#ifndef _SS_ATTRIBUTE_H
#define _SS_ATTRIBUTE_H

#include <net/netlink.h>

static __always_inline int ss_put(struct sk_buff *skb, int type, u32 size,
				  const void *bytes)
{
	struct nlattr *attr;

	if (unlikely(skb_tailroom(skb) < nla_total_size(size)))
		return -EMSGSIZE;
	attr = __skb_put(skb, nla_total_size(size));
	attr->nla_type = type;
	attr->nla_len = nla_attr_size(size);
	memcpy(nla_data(attr), bytes, size);
	if (nla_padlen(size))
		memset(nla_data(attr) + size, 0, nla_padlen(size));
	return 0;
}

static inline int ss_put_u32(struct sk_buff *skb, int type, u32 value)
{
	return ss_put(skb, type, sizeof(value), &value);
}

static inline int ss_put_u64(struct sk_buff *skb, int type, u64 value)
{
	/* Otherwise a PAD attribute would have to align it. */
	static_assert(IS_ENABLED(CONFIG_HAVE_EFFICIENT_UNALIGNED_ACCESS));

	return ss_put(skb, type, sizeof(value), &value);
}

static inline int ss_put_string(struct sk_buff *skb, int type, const char *text)
{
	return ss_put(skb, type, strlen(text) + 1, text);
}

static inline int ss_put_u64_if(struct sk_buff *skb, int type, u64 value)
{
	return value && ss_put_u64(skb, type, value);
}

static inline int ss_put_bytes_if(struct sk_buff *skb, int type, u32 size,
				  const void *bytes)
{
	return size && ss_put(skb, type, size, bytes);
}

#endif
