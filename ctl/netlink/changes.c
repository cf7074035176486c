// SPDX-License-Identifier: GPL-2.0
/* Builds the TRACK and CHANGES requests, and decodes the replies. */
#include "netlink/changes.h"

#include <netlink/genl/genl.h>

#include "netlink/fields.h"

struct recipient {
	change_fn fn;
	void *data;
};

static const struct attr_field change_fields[] = {
	[STACKSAMPLER_A_CHANGE_KIND] = NUMBER(struct map_change, kind),
	[STACKSAMPLER_A_CHANGE_TIME] = NUMBER(struct map_change, time_ns),
	[STACKSAMPLER_A_CHANGE_TGID] = NUMBER(struct map_change, tgid),
	[STACKSAMPLER_A_CHANGE_TID] = NUMBER(struct map_change, tid),
	[STACKSAMPLER_A_CHANGE_PARENT] = NUMBER(struct map_change, parent),
	[STACKSAMPLER_A_CHANGE_START] = NUMBER(struct map_change, start),
	[STACKSAMPLER_A_CHANGE_END] = NUMBER(struct map_change, end),
	[STACKSAMPLER_A_CHANGE_OFFSET] = NUMBER(struct map_change, offset),
	[STACKSAMPLER_A_CHANGE_DEVICE] = NUMBER(struct map_change, device),
	[STACKSAMPLER_A_CHANGE_INODE] = NUMBER(struct map_change, inode),
};

static bool decode_attribute(struct map_change *change, const struct nlattr *attr)
{
	if (attr_type(attr) != STACKSAMPLER_A_CHANGE_PATH)
		return field_store(change_fields, G_N_ELEMENTS(change_fields),
				   attr, change);
	change->path = nla_data(attr);
	return memchr(change->path, '\0', nla_len(attr));
}

static bool take_change(const struct nlmsghdr *msg, void *data, GError **err)
{
	const struct recipient *recipient = data;
	struct map_change change = {};
	const struct nlattr *attr;
	int left;

	for_each_attr(attr, nlmsg_attrdata(msg, GENL_HDRLEN),
		      nlmsg_attrlen(msg, GENL_HDRLEN), left) {
		if (!decode_attribute(&change, attr))
			return fail(err, "the module sent a malformed mapping");
	}
	recipient->fn(&change, recipient->data);
	return true;
}

bool changes_track(struct transport *transport, GError **err)
{
	return transport_call(transport,
			      transport_request(transport,
						STACKSAMPLER_CMD_TRACK, 0),
			      NULL, NULL, err);
}

bool changes_read(struct transport *transport, change_fn fn, void *data,
		  GError **err)
{
	struct nl_msg *request = transport_request(transport,
						   STACKSAMPLER_CMD_CHANGES,
						   NLM_F_DUMP);
	struct recipient recipient = { fn, data };

	return transport_call(transport, request, take_change, &recipient, err);
}
