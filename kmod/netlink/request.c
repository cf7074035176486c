// SPDX-License-Identifier: GPL-2.0
/* Checks the attributes of START, WATCH and FOLLOW against their limits. */
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/stringify.h>

#include "copy/cgroup.h"
#include "netlink/request.h"

/* A repeated attribute is found by walking: info->attrs has only the last. */
#define ss_for_each_attr(attr, info, rem) \
	nlmsg_for_each_attr(attr, (info)->nlhdr, GENL_HDRLEN, rem)

const struct nla_policy ss_word_policy[STACKSAMPLER_A_WORD_MAX + 1] = {
	[STACKSAMPLER_A_WORD_TGID] = { .type = NLA_U32 },
	[STACKSAMPLER_A_WORD_ADDRESS] = { .type = NLA_U64 },
};

static u32 ss_request_u32(struct genl_info *info, int type, u32 fallback)
{
	return info->attrs[type] ? nla_get_u32(info->attrs[type]) : fallback;
}

static u32 ss_default_buffer_size(u32 stack_size)
{
	u32 size = rounddown_pow_of_two(SZ_8M +
					min(num_online_cpus(), 240U) * SZ_512K);

	return max(size, 32 * stack_size);
}

/* The most sessions that there can be take a quarter of memory, at this limit. */
static u32 ss_default_buffer_limit(void)
{
	return min_t(u64, STACKSAMPLER_MAX_BUFFER_SIZE,
		     ((u64)totalram_pages() << PAGE_SHIFT) / 4 /
			     STACKSAMPLER_MAX_SESSIONS);
}

/* The ranges are checked here, where the refusal can say what they are. */
static int ss_request_sizes(struct genl_info *info, struct ss_config *config)
{
	u32 size;

	config->hz =
		ss_request_u32(info, STACKSAMPLER_A_HZ, STACKSAMPLER_DEFAULT_HZ);
	if (!config->hz || config->hz > STACKSAMPLER_MAX_HZ) {
		GENL_SET_ERR_MSG(info, "the rate must be 1 to " __stringify(
					       STACKSAMPLER_MAX_HZ) " Hz");
		return -ERANGE;
	}

	size = ss_request_u32(info, STACKSAMPLER_A_STACK_SIZE,
			      STACKSAMPLER_DEFAULT_STACK_SIZE);
	if (size < STACKSAMPLER_MIN_STACK_SIZE ||
	    size > STACKSAMPLER_MAX_STACK_SIZE) {
		GENL_SET_ERR_MSG(info, "the stack size must be 1 KiB to 1 MiB");
		return -ERANGE;
	}
	config->stack_size = size;

	size = ss_request_u32(info, STACKSAMPLER_A_BUFFER_SIZE,
			      ss_default_buffer_size(size));
	if (size < STACKSAMPLER_MIN_BUFFER_SIZE ||
	    size > STACKSAMPLER_MAX_BUFFER_SIZE) {
		GENL_SET_ERR_MSG(info,
				 "the buffer size must be 64 KiB to 256 MiB");
		return -ERANGE;
	}
	config->buffer_size = roundup_pow_of_two(size);
	if (config->buffer_size < 4 * config->stack_size) {
		GENL_SET_ERR_MSG(
			info,
			"the buffer size must be at least four times the stack size");
		return -ERANGE;
	}
	if (config->buffer_size >> PAGE_SHIFT > totalram_pages() / 8) {
		GENL_SET_ERR_MSG(info,
				 "the buffer size must be at most an eighth of memory");
		return -ERANGE;
	}
	config->buffer_limit = config->buffer_size;
	if (!info->attrs[STACKSAMPLER_A_BUFFER_SIZE])
		config->buffer_limit =
			max(config->buffer_size, ss_default_buffer_limit());
	return 0;
}

static int ss_request_target(struct genl_info *info, struct ss_config *config,
			     const struct nlattr *attr)
{
	struct pid *pid;

	if (config->targets.count == STACKSAMPLER_MAX_TARGETS) {
		GENL_SET_ERR_MSG(info,
				 "a session can name at most " __stringify(
					 STACKSAMPLER_MAX_TARGETS) " processes");
		return -E2BIG;
	}
	pid = find_get_pid(nla_get_u32(attr));
	config->targets.pids[config->targets.count++] = pid;

	if (!pid || !pid_has_task(pid, PIDTYPE_PID)) {
		NL_SET_ERR_MSG_ATTR(info->extack, attr, "no such process");
		return -ESRCH;
	}
	if (!pid_has_task(pid, PIDTYPE_TGID)) {
		NL_SET_ERR_MSG_ATTR(info->extack, attr,
				    "that is the id of a thread, not of its process");
		return -EINVAL;
	}
	return 0;
}

static int ss_request_cgroup(struct genl_info *info, struct ss_targets *targets)
{
	struct cgroup *cgroup = ss_cgroup_get(targets->text);

	if (IS_ERR(cgroup)) {
		GENL_SET_ERR_MSG(info, "cgroup v2 has no such cgroup");
		return PTR_ERR(cgroup);
	}
	targets->cgroup = cgroup;
	return 0;
}

static int ss_request_targets(struct genl_info *info, struct ss_config *config)
{
	const struct nlattr *cgroup = info->attrs[STACKSAMPLER_A_CGROUP];
	const struct nlattr *text = cgroup ?: info->attrs[STACKSAMPLER_A_PATTERN];
	struct ss_targets *targets = &config->targets;
	const struct nlattr *attr;
	int err = 0, rem;

	targets->children = nla_get_flag(info->attrs[STACKSAMPLER_A_CHILDREN]);
	if (info->attrs[STACKSAMPLER_A_ALL])
		targets->kind = SS_TARGET_ALL;
	if (text) {
		targets->kind = cgroup ? SS_TARGET_CGROUP : SS_TARGET_PATTERN;
		targets->text = nla_strdup(text, GFP_KERNEL);
		if (!targets->text) {
			GENL_SET_ERR_MSG(info,
					 "the kernel is out of memory for a session");
			return -ENOMEM;
		}
	}
	if (cgroup)
		return ss_request_cgroup(info, targets);
	ss_for_each_attr(attr, info, rem) {
		if (!err && nla_type(attr) == STACKSAMPLER_A_TGID)
			err = ss_request_target(info, config, attr);
	}
	return err;
}

int ss_request_config(struct genl_info *info, struct ss_config *config)
{
	const struct nlattr *duration = info->attrs[STACKSAMPLER_A_DURATION];
	int kinds = !!info->attrs[STACKSAMPLER_A_TGID] +
		    !!info->attrs[STACKSAMPLER_A_ALL] +
		    !!info->attrs[STACKSAMPLER_A_CGROUP] +
		    !!info->attrs[STACKSAMPLER_A_PATTERN];
	int err;

	*config = (struct ss_config){ .duration = duration ?
							  nla_get_u64(duration) :
							  0 };
	if (!kinds) {
		GENL_SET_ERR_MSG(info, "the request names no process");
		return -EINVAL;
	}
	if (kinds > 1) {
		GENL_SET_ERR_MSG(info,
				 "the request names targets of several kinds");
		return -EINVAL;
	}
	err = ss_request_sizes(info, config) ?: ss_request_targets(info, config);
	if (err)
		ss_targets_put(&config->targets);
	return err;
}

static int ss_request_word(struct genl_info *info, const struct nlattr *nest,
			   struct ss_word *word)
{
	struct nlattr *attrs[STACKSAMPLER_A_WORD_MAX + 1];
	int err;

	err = nla_parse_nested(attrs, STACKSAMPLER_A_WORD_MAX, nest,
			       ss_word_policy, info->extack);
	if (err)
		return err;
	if (!attrs[STACKSAMPLER_A_WORD_TGID] ||
	    !attrs[STACKSAMPLER_A_WORD_ADDRESS]) {
		NL_SET_ERR_MSG_ATTR(info->extack, nest,
				    "a word needs a process and an address");
		return -EINVAL;
	}
	word->address = nla_get_u64(attrs[STACKSAMPLER_A_WORD_ADDRESS]);
	if (!IS_ALIGNED(word->address, sizeof(u32))) {
		NL_SET_ERR_MSG_ATTR(info->extack, nest,
				    "the address of a word must be a multiple of 4");
		return -EINVAL;
	}
	word->process =
		find_get_pid(nla_get_u32(attrs[STACKSAMPLER_A_WORD_TGID]));
	return 0;
}

int ss_request_words(struct genl_info *info, struct ss_word *words)
{
	const struct nlattr *attr;
	int count = 0, err, rem;

	ss_for_each_attr(attr, info, rem) {
		if (count == STACKSAMPLER_MAX_WORDS) {
			GENL_SET_ERR_MSG(info,
					 "a session can watch at most " __stringify(
						 STACKSAMPLER_MAX_WORDS) " words");
			return -E2BIG;
		}
		err = ss_request_word(info, attr, &words[count]);
		if (err)
			return err;
		/* A process may have exited since the reader saw it. */
		if (words[count].process)
			count++;
	}
	return count;
}

int ss_request_follow(struct genl_info *info, struct ss_session *session)
{
	const struct nlattr *attr;
	int err = 0, rem;

	mutex_lock(&session->mutex);
	ss_for_each_attr(attr, info, rem) {
		if (!err && nla_type(attr) == STACKSAMPLER_A_FOLLOW)
			err = ss_session_follow(session, nla_get_u32(attr));
	}
	mutex_unlock(&session->mutex);

	if (err == -E2BIG)
		GENL_SET_ERR_MSG(info,
				 "a session can follow at most " __stringify(
					 STACKSAMPLER_MAX_FOLLOWED) " outside threads");
	else if (err)
		GENL_SET_ERR_MSG(info, "no record is free for another thread");
	return err;
}
