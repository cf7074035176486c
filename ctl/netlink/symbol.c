// SPDX-License-Identifier: GPL-2.0
/* Builds a SYMBOL request, and decodes its reply. */
#include "netlink/symbol.h"

#include <linux/stacksampler.h>
#include <netlink/genl/genl.h>

static bool take_symbol(const struct nlmsghdr *msg, void *data, GError **err)
{
	static const struct nla_policy policy[STACKSAMPLER_A_MAX + 1] = {
		[STACKSAMPLER_A_SYMBOL] = { .type = NLA_STRING },
		[STACKSAMPLER_A_OFFSET] = { .type = NLA_U64 },
		[STACKSAMPLER_A_MODULE] = { .type = NLA_STRING },
	};
	struct nlattr *attrs[STACKSAMPLER_A_MAX + 1];
	struct symbol_reply *symbol = data;

	if (genlmsg_parse((struct nlmsghdr *)msg, 0, attrs, STACKSAMPLER_A_MAX,
			  policy))
		return fail(err, "the module sent a malformed symbol");
	if (!attrs[STACKSAMPLER_A_SYMBOL] || !attrs[STACKSAMPLER_A_OFFSET])
		return true;
	symbol->name = g_intern_string(nla_data(attrs[STACKSAMPLER_A_SYMBOL]));
	symbol->offset = nla_get_u64(attrs[STACKSAMPLER_A_OFFSET]);
	if (attrs[STACKSAMPLER_A_MODULE])
		symbol->module =
			g_intern_string(nla_data(attrs[STACKSAMPLER_A_MODULE]));
	return true;
}

bool symbol_lookup(struct transport *transport, u64 addr,
		   struct symbol_reply *symbol, GError **err)
{
	struct nl_msg *msg =
		transport_request(transport, STACKSAMPLER_CMD_SYMBOL, 0);

	*symbol = (struct symbol_reply){};
	nla_put_u64(msg, STACKSAMPLER_A_ADDRESS, addr);
	return transport_call(transport, msg, take_symbol, symbol, err);
}
