// SPDX-License-Identifier: GPL-2.0
/* Splits what sprint_symbol() prints, as no other lookup is exported. */
#include <linux/kallsyms.h>
#include <linux/stacksampler.h>

#include "netlink/attribute.h"
#include "netlink/symbol.h"

/* @text is "NAME+0xOFFSET/0xSIZE", maybe with " [MODULE]"; or a bare address. */
static int ss_put_symbol(struct sk_buff *skb, char *text)
{
	const char *name = strsep(&text, "+");
	const char *offset_text = strsep(&text, "/");
	u64 offset;

	if (!text || kstrtou64(offset_text, 16, &offset))
		return 0;
	if (ss_put_string(skb, STACKSAMPLER_A_SYMBOL, name) ||
	    ss_put_u64(skb, STACKSAMPLER_A_OFFSET, offset))
		return -EMSGSIZE;
	strsep(&text, "[");
	if (!text)
		return 0;
	return ss_put_string(skb, STACKSAMPLER_A_MODULE, strsep(&text, "]"));
}

int ss_symbol_reply(const struct genl_family *family, struct genl_info *info)
{
	const struct nlattr *address = info->attrs[STACKSAMPLER_A_ADDRESS];
	char text[KSYM_SYMBOL_LEN];
	struct sk_buff *skb;
	void *header;

	if (!address) {
		GENL_SET_ERR_MSG(info, "the request names no address");
		return -EINVAL;
	}
	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!skb) {
		GENL_SET_ERR_MSG(info, "the kernel is out of memory for a reply");
		return -ENOMEM;
	}
	/* The name of a module is printed from the module's own memory. */
	rcu_read_lock();
	sprint_symbol(text, nla_get_u64(address));
	rcu_read_unlock();

	header = genlmsg_put_reply(skb, info, family, 0, STACKSAMPLER_CMD_SYMBOL);
	if (!header || ss_put_symbol(skb, text)) {
		GENL_SET_ERR_MSG(info, "the symbol does not fit in a reply");
		nlmsg_free(skb);
		return -EMSGSIZE;
	}
	genlmsg_end(skb, header);
	return genlmsg_reply(skb, info);
}
