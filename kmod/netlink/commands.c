// SPDX-License-Identifier: GPL-2.0
/* The commands of the uapi header, and who may give them. */
#include <linux/security.h>
#include <linux/stringify.h>

#include "netlink/commands.h"
#include "netlink/drain.h"
#include "netlink/message.h"
#include "netlink/registry.h"
#include "netlink/request.h"
#include "netlink/symbol.h"
#include "netlink/tracking.h"

/* Sampling shows what a debugger sees, and kernel addresses as in /proc/kallsyms. */
static int ss_check_privilege(struct sk_buff *request,
			      struct netlink_ext_ack *extack)
{
	if (!netlink_capable(request, CAP_SYS_ADMIN) ||
	    !netlink_capable(request, CAP_SYS_PTRACE) ||
	    !netlink_capable(request, CAP_SYSLOG)) {
		NL_SET_ERR_MSG(extack,
			       "sampling needs CAP_SYS_ADMIN, CAP_SYS_PTRACE and CAP_SYSLOG in the initial user namespace");
		return -EPERM;
	}
	if (security_locked_down(LOCKDOWN_PERF)) {
		NL_SET_ERR_MSG(extack,
			       "kernel lockdown (confidentiality) forbids reading stacks");
		return -EACCES;
	}
	return 0;
}

static struct ss_session *ss_own_session(struct sk_buff *request,
					 struct netlink_ext_ack *extack)
{
	int err = ss_check_privilege(request, extack);
	struct ss_session *session;

	if (err)
		return ERR_PTR(err);
	mutex_lock(&ss_sessions_lock);
	session = ss_registry_by_socket(NETLINK_CB(request).sk);
	mutex_unlock(&ss_sessions_lock);
	if (!session) {
		NL_SET_ERR_MSG(extack, "this socket has started no session");
		return ERR_PTR(-ENOENT);
	}
	return session;
}

static void ss_explain_start(struct genl_info *info, int err)
{
	switch (err) {
	case -EBUSY:
		GENL_SET_ERR_MSG(info, "this socket has a session already");
		break;
	case -EUSERS:
		GENL_SET_ERR_MSG(
			info,
			"at most " __stringify(
				STACKSAMPLER_MAX_SESSIONS) " sessions can run at once");
		break;
	case -ENOSPC:
		GENL_SET_ERR_MSG(
			info,
			"the buffers of all sessions must fit in a third of memory");
		break;
	case -E2BIG:
		GENL_SET_ERR_MSG(info,
				 "a session can sample at most " __stringify(
					 STACKSAMPLER_MAX_THREADS) " threads");
		break;
	case -ESRCH:
		GENL_SET_ERR_MSG(info, "the process has exited");
		break;
	case -ENOMEM:
		GENL_SET_ERR_MSG(info,
				 "the kernel is out of memory for a session");
		break;
	default:
		GENL_SET_ERR_MSG(info, "the session could not be set up");
	}
}

static struct ss_owner ss_sender(struct sk_buff *request, struct genl_info *info)
{
	return (struct ss_owner){ .family = &ss_family,
				  .socket = NETLINK_CB(request).sk,
				  .portid = info->snd_portid };
}

/* Starts the session, and puts its first status into @reply. */
static int ss_start_session(struct sk_buff *request, struct genl_info *info,
			    struct ss_config *config,
			    const struct ss_destination *reply)
{
	struct ss_owner owner = ss_sender(request, info);
	int id = ss_registry_reserve(owner.socket), err;
	struct ss_session *session;

	if (id < 0)
		return id;
	session = ss_session_create(config, id, &owner);
	if (IS_ERR(session)) {
		err = PTR_ERR(session);
		goto err_slot;
	}
	err = ss_request_follow(info, session);
	if (err)
		goto err_session;

	mutex_lock(&ss_sessions_lock);
	ss_registry_publish(session);
	ss_clock_start(&session->clock);
	err = ss_message_status(reply, session, false);
	mutex_unlock(&ss_sessions_lock);
	return err;

err_session:
	ss_session_destroy(session);
err_slot:
	ss_registry_release(owner.socket);
	return err;
}

static int ss_cmd_start(struct sk_buff *request, struct genl_info *info)
{
	struct ss_destination reply = { .family = &ss_family,
					.portid = info->snd_portid,
					.seq = info->snd_seq };
	struct ss_config config;
	int err;

	err = ss_check_privilege(request, info->extack) ?:
		      ss_request_config(info, &config);
	if (err)
		return err;

	reply.skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	err = reply.skb ? ss_start_session(request, info, &config, &reply) :
			  -ENOMEM;
	ss_targets_put(&config.targets);
	if (!err)
		return genlmsg_reply(reply.skb, info);

	if (!info->extack->_msg)
		ss_explain_start(info, err);
	nlmsg_free(reply.skb);
	return err;
}

static int ss_control_session(struct genl_info *info, u32 id)
{
	struct ss_session *session = ss_registry_from_id(id);
	u8 cmd = info->genlhdr->cmd;

	if (!session || session->id != id) {
		GENL_SET_ERR_MSG(info, "no session has that id");
		return -ENOENT;
	}
	if (cmd == STACKSAMPLER_CMD_STOP) {
		ss_clock_stop(&session->clock);
		return 0;
	}
	if (cmd == STACKSAMPLER_CMD_PAUSE ? ss_clock_pause(&session->clock) :
					    ss_clock_resume(&session->clock))
		return 0;
	GENL_SET_ERR_MSG(info, "the session has stopped");
	return -EINVAL;
}

static int ss_cmd_control(struct sk_buff *request, struct genl_info *info)
{
	int err = ss_check_privilege(request, info->extack);

	if (err)
		return err;
	if (!info->attrs[STACKSAMPLER_A_ID]) {
		GENL_SET_ERR_MSG(info, "the request names no session");
		return -EINVAL;
	}
	mutex_lock(&ss_sessions_lock);
	err = ss_control_session(info,
				 nla_get_u32(info->attrs[STACKSAMPLER_A_ID]));
	mutex_unlock(&ss_sessions_lock);
	return err;
}

static int ss_cmd_watch(struct sk_buff *request, struct genl_info *info)
{
	struct ss_session *session = ss_own_session(request, info->extack);
	struct ss_word *words;
	int count;

	if (IS_ERR(session))
		return PTR_ERR(session);
	words = kcalloc(STACKSAMPLER_MAX_WORDS, sizeof(*words), GFP_KERNEL);
	if (!words) {
		GENL_SET_ERR_MSG(info,
				 "the kernel is out of memory for the words");
		return -ENOMEM;
	}
	count = ss_request_words(info, words);
	if (count >= 0)
		ss_session_watch(session, words, count);
	ss_words_put(words);
	kfree(words);
	return min(count, 0);
}

static int ss_cmd_follow(struct sk_buff *request, struct genl_info *info)
{
	struct ss_session *session = ss_own_session(request, info->extack);

	return IS_ERR(session) ? PTR_ERR(session) :
				 ss_request_follow(info, session);
}

static int ss_cmd_symbol(struct sk_buff *request, struct genl_info *info)
{
	return ss_check_privilege(request, info->extack) ?:
		       ss_symbol_reply(&ss_family, info);
}

static int ss_cmd_shed(struct sk_buff *request, struct genl_info *info)
{
	struct ss_session *session = ss_own_session(request, info->extack);
	const struct nlattr *stride = info->attrs[STACKSAMPLER_A_STRIDE];

	if (IS_ERR(session))
		return PTR_ERR(session);
	assign_bit(SS_READER_BEHIND, &session->sampler.accounts.output.flags,
		   nla_get_flag(info->attrs[STACKSAMPLER_A_BEHIND]));
	ss_schedule_set_stride(&session->sampler.schedule,
			       stride ? nla_get_u32(stride) : 1);
	return 0;
}

static int ss_cmd_track(struct sk_buff *request, struct genl_info *info)
{
	struct ss_owner owner = ss_sender(request, info);

	return ss_check_privilege(request, info->extack) ?:
		       ss_tracking_start(&owner, info->extack);
}

static struct ss_destination ss_dump_destination(struct sk_buff *skb,
						 struct netlink_callback *cb)
{
	return (struct ss_destination){
		.skb = skb,
		.family = &ss_family,
		.portid = NETLINK_CB(cb->skb).portid,
		.seq = cb->nlh->nlmsg_seq,
		.flags = NLM_F_MULTI,
	};
}

static int ss_cmd_status(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct ss_destination to = ss_dump_destination(skb, cb);
	int err = ss_check_privilege(cb->skb, cb->extack);
	long *next_id = &cb->args[0];
	struct ss_session *session;

	if (err)
		return err;
	mutex_lock(&ss_sessions_lock);
	while ((session = ss_registry_from_id(*next_id)) &&
	       !ss_message_status(&to, session, false))
		*next_id = session->id + 1L;
	mutex_unlock(&ss_sessions_lock);
	return session ? skb->len : 0;
}

static int ss_cmd_drain(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct ss_session *session = ss_own_session(cb->skb, cb->extack);
	struct ss_destination to = ss_dump_destination(skb, cb);
	long *begun = &cb->args[0];

	if (IS_ERR(session))
		return PTR_ERR(session);
	if (!*begun)
		ss_drain_begin(session);
	*begun = true;
	return ss_drain_continue(session, &to) ? 0 : skb->len;
}

static int ss_cmd_changes(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct ss_destination to = ss_dump_destination(skb, cb);

	return ss_check_privilege(cb->skb, cb->extack) ?:
		       ss_tracking_dump(cb, &to);
}

/* A part of a dump may be as small as a page, which a long path would not fit in. */
static int ss_begin_changes(struct netlink_callback *cb)
{
	cb->min_dump_alloc = 2 * PATH_MAX;
	return 0;
}

static const struct nla_policy ss_start_policy[] = {
	[STACKSAMPLER_A_TGID] = { .type = NLA_U32 },
	[STACKSAMPLER_A_HZ] = { .type = NLA_U32 },
	[STACKSAMPLER_A_DURATION] = { .type = NLA_U64 },
	[STACKSAMPLER_A_STACK_SIZE] = { .type = NLA_U32 },
	[STACKSAMPLER_A_BUFFER_SIZE] = { .type = NLA_U32 },
	[STACKSAMPLER_A_CHILDREN] = { .type = NLA_FLAG },
	[STACKSAMPLER_A_FOLLOW] = { .type = NLA_U32 },
	[STACKSAMPLER_A_ALL] = { .type = NLA_FLAG },
	[STACKSAMPLER_A_CGROUP] = { .type = NLA_NUL_STRING,
				    .len = STACKSAMPLER_MAX_TARGET_LENGTH },
	[STACKSAMPLER_A_PATTERN] = { .type = NLA_NUL_STRING,
				     .len = STACKSAMPLER_MAX_TARGET_LENGTH },
};

static const struct nla_policy ss_control_policy[] = {
	[STACKSAMPLER_A_ID] = { .type = NLA_U32 },
};

static const struct nla_policy ss_watch_policy[] = {
	[STACKSAMPLER_A_WORD] = NLA_POLICY_NESTED(ss_word_policy),
};

static const struct nla_policy ss_follow_policy[] = {
	[STACKSAMPLER_A_FOLLOW] = { .type = NLA_U32 },
};

static const struct nla_policy ss_symbol_policy[] = {
	[STACKSAMPLER_A_ADDRESS] = { .type = NLA_U64 },
};

static const struct nla_policy ss_shed_policy[] = {
	[STACKSAMPLER_A_BEHIND] = { .type = NLA_FLAG },
	[STACKSAMPLER_A_STRIDE] = NLA_POLICY_MIN(NLA_U32, 1),
};

#define SS_DO(name, fn, attrs)                                               \
	{                                                                    \
		.cmd = STACKSAMPLER_CMD_##name, .doit = fn, .policy = attrs, \
		.maxattr = ARRAY_SIZE(attrs) - 1,                            \
	}

/* GENL_ADMIN_PERM would ask for the wrong capability, and give no reason. */
static const struct genl_ops ss_ops[] = {
	SS_DO(START, ss_cmd_start, ss_start_policy),
	SS_DO(STOP, ss_cmd_control, ss_control_policy),
	SS_DO(PAUSE, ss_cmd_control, ss_control_policy),
	SS_DO(RESUME, ss_cmd_control, ss_control_policy),
	{ .cmd = STACKSAMPLER_CMD_STATUS, .dumpit = ss_cmd_status },
	{ .cmd = STACKSAMPLER_CMD_DRAIN, .dumpit = ss_cmd_drain },
	SS_DO(WATCH, ss_cmd_watch, ss_watch_policy),
	SS_DO(FOLLOW, ss_cmd_follow, ss_follow_policy),
	SS_DO(SYMBOL, ss_cmd_symbol, ss_symbol_policy),
	SS_DO(SHED, ss_cmd_shed, ss_shed_policy),
	{ .cmd = STACKSAMPLER_CMD_TRACK, .doit = ss_cmd_track },
	{ .cmd = STACKSAMPLER_CMD_CHANGES,
	  .start = ss_begin_changes,
	  .dumpit = ss_cmd_changes },
};

struct genl_family ss_family __ro_after_init = {
	.name = STACKSAMPLER_FAMILY_NAME,
	.version = STACKSAMPLER_FAMILY_VERSION,
	.ops = ss_ops,
	.n_ops = ARRAY_SIZE(ss_ops),
	.netnsok = true,
	.parallel_ops = true,
	.module = THIS_MODULE,
};
