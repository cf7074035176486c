// SPDX-License-Identifier: GPL-2.0
/* Builds the request for each command, and decodes its replies. */
#include "netlink/session.h"

#include <netlink/genl/genl.h>

#include "netlink/fields.h"

#define STATUS(member) NUMBER(struct session_status, member)

static const struct attr_field status_fields[] = {
	[STACKSAMPLER_A_ID] = STATUS(id),
	[STACKSAMPLER_A_HZ] = STATUS(hz),
	[STACKSAMPLER_A_DURATION] = STATUS(duration_ns),
	[STACKSAMPLER_A_STACK_SIZE] = STATUS(stack_size),
	[STACKSAMPLER_A_BUFFER_SIZE] = STATUS(buffer_size),
	[STACKSAMPLER_A_STATE] = STATUS(state),
	[STACKSAMPLER_A_OWNER] = STATUS(owner),
	[STACKSAMPLER_A_START_TIME] = STATUS(start_ns),
	[STACKSAMPLER_A_TIME] = STATUS(time_ns),
	[STACKSAMPLER_A_TICKS] = STATUS(ticks),
	[STACKSAMPLER_A_REPORTED] = STATUS(reported),
	[STACKSAMPLER_A_PAUSED_TIME] = STATUS(paused_ns),
	[STACKSAMPLER_A_RESUMED_TICK] = STATUS(resumed_tick),
	[STACKSAMPLER_A_THREADS] = STATUS(threads),
	[STACKSAMPLER_A_COST] = STATUS(cost_ns),
	[STACKSAMPLER_A_LATE_TICKS] = STATUS(late_ticks),
	[STACKSAMPLER_A_SHED_TICKS] = STATUS(shed_ticks),
	[STACKSAMPLER_A_DROPPED] = STATUS(dropped),
	[STACKSAMPLER_A_MISSED_THREADS] = STATUS(missed_threads),
	[STACKSAMPLER_A_CGROUP] = BYTES(struct session_status, cgroup),
	[STACKSAMPLER_A_PATTERN] = BYTES(struct session_status, name),
};

static bool is_status(const struct nlmsghdr *msg)
{
	const struct genlmsghdr *header = nlmsg_data(msg);

	return nlmsg_valid_hdr(msg, GENL_HDRLEN) &&
	       header->cmd == STACKSAMPLER_CMD_STATUS;
}

static bool take_status(const struct nlmsghdr *msg, void *data, GError **err)
{
	struct session_status *status = data;
	const struct nlattr *attr;
	int left;

	if (!is_status(msg))
		return true;
	*status = (struct session_status){};
	nlmsg_for_each_attr(attr, msg, GENL_HDRLEN, left) {
		if (nla_type(attr) == STACKSAMPLER_A_MORE)
			status->more = true;
		if (nla_type(attr) == STACKSAMPLER_A_ALL)
			status->all = true;
		if (nla_type(attr) == STACKSAMPLER_A_TGID &&
		    nla_len(attr) == sizeof(u32) &&
		    status->nr_tgids < STACKSAMPLER_MAX_TARGETS)
			status->tgids[status->nr_tgids++] = nla_get_u32(attr);
		if (!field_store(status_fields, G_N_ELEMENTS(status_fields),
				 attr, status))
			return fail(err, "the module sent a malformed status");
	}
	status->cgroup[STACKSAMPLER_MAX_TARGET_LENGTH] = '\0';
	status->name[STACKSAMPLER_MAX_TARGET_LENGTH] = '\0';
	return true;
}

static void put_each(struct nl_msg *msg, int type, const u32 *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		nla_put_u32(msg, type, values[i]);
}

static void put_unless_zero(struct nl_msg *msg, int type, u32 value)
{
	if (value)
		nla_put_u32(msg, type, value);
}

bool session_start(struct transport *transport,
		   const struct session_request *request,
		   struct session_status *status, GError **err)
{
	struct nl_msg *msg =
		transport_request(transport, STACKSAMPLER_CMD_START, 0);

	put_each(msg, STACKSAMPLER_A_TGID, request->tgids, request->nr_tgids);
	put_each(msg, STACKSAMPLER_A_FOLLOW, request->follow, request->nr_follow);
	put_unless_zero(msg, STACKSAMPLER_A_HZ, request->hz);
	put_unless_zero(msg, STACKSAMPLER_A_STACK_SIZE, request->stack_size);
	put_unless_zero(msg, STACKSAMPLER_A_BUFFER_SIZE, request->buffer_size);
	nla_put_u64(msg, STACKSAMPLER_A_DURATION, request->duration_ns);
	if (request->children)
		nla_put_flag(msg, STACKSAMPLER_A_CHILDREN);
	if (request->all)
		nla_put_flag(msg, STACKSAMPLER_A_ALL);
	if (request->cgroup)
		nla_put_string(msg, STACKSAMPLER_A_CGROUP, request->cgroup);
	if (request->name)
		nla_put_string(msg, STACKSAMPLER_A_PATTERN, request->name);
	return transport_call(transport, msg, take_status, status, err);
}

bool session_control(struct transport *transport, u8 cmd, u32 id, GError **err)
{
	struct nl_msg *msg = transport_request(transport, cmd, 0);

	nla_put_u32(msg, STACKSAMPLER_A_ID, id);
	return transport_call(transport, msg, NULL, NULL, err);
}

static bool take_listed(const struct nlmsghdr *msg, void *data, GError **err)
{
	GArray *sessions = data;
	struct session_status status;

	if (!is_status(msg))
		return true;
	if (!take_status(msg, &status, err))
		return false;
	g_array_append_val(sessions, status);
	return true;
}

GArray *session_list(struct transport *transport, GError **err)
{
	g_autoptr(GArray) sessions =
		g_array_new(FALSE, FALSE, sizeof(struct session_status));
	struct nl_msg *msg =
		transport_request(transport, STACKSAMPLER_CMD_STATUS, NLM_F_DUMP);

	if (!transport_call(transport, msg, take_listed, sessions, err))
		return NULL;
	return g_steal_pointer(&sessions);
}

struct drain {
	GByteArray *replies;
	GPtrArray *events;
	struct session_status *status;
};

static bool take_drained(const struct nlmsghdr *msg, void *data, GError **err)
{
	struct drain *drain = data;

	return is_status(msg) ? take_status(msg, drain->status, err) :
				event_decode(msg, drain->replies->data,
					     drain->events, err);
}

bool session_drain(struct transport *transport, GPtrArray *events,
		   struct session_status *status, GError **err)
{
	struct nl_msg *msg =
		transport_request(transport, STACKSAMPLER_CMD_DRAIN, NLM_F_DUMP);
	struct drain drain = { transport_replies(transport), events, status };
	u32 first = events->len;
	bool drained = transport_call(transport, msg, take_drained, &drain, err);

	event_locate_stacks(events, first, drain.replies->data);
	return drained;
}

bool session_shed(struct transport *transport, bool behind, u32 stride,
		  GError **err)
{
	struct nl_msg *msg =
		transport_request(transport, STACKSAMPLER_CMD_SHED, 0);

	if (behind)
		nla_put_flag(msg, STACKSAMPLER_A_BEHIND);
	if (stride > 1)
		nla_put_u32(msg, STACKSAMPLER_A_STRIDE, stride);
	return transport_call(transport, msg, NULL, NULL, err);
}

bool session_watch(struct transport *transport,
		   const struct word_address *words, size_t count, GError **err)
{
	struct nl_msg *msg =
		transport_request(transport, STACKSAMPLER_CMD_WATCH, 0);

	for (size_t i = 0; i < count; i++) {
		struct nlattr *nest =
			nla_nest_start(msg, STACKSAMPLER_A_WORD | NLA_F_NESTED);

		nla_put_u32(msg, STACKSAMPLER_A_WORD_TGID, words[i].tgid);
		nla_put_u64(msg, STACKSAMPLER_A_WORD_ADDRESS, words[i].address);
		nla_nest_end(msg, nest);
	}
	return transport_call(transport, msg, NULL, NULL, err);
}

bool session_follow(struct transport *transport, const u32 *tids, size_t count,
		    GError **err)
{
	struct nl_msg *msg =
		transport_request(transport, STACKSAMPLER_CMD_FOLLOW, 0);

	put_each(msg, STACKSAMPLER_A_FOLLOW, tids, count);
	return transport_call(transport, msg, NULL, NULL, err);
}
