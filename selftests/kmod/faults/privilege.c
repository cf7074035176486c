// SPDX-License-Identifier: GPL-2.0
/* Only the fully privileged may sample, and only a session's owner reads it. */
#include <linux/capability.h>
#include <sched.h>
#include <sys/syscall.h>

#include "kmod/faults/audit.h"
#include "lib/harness.h"

#define NOBODY 65534
#define CAP(name) (UINT64_C(1) << CAP_##name)
#define NEEDED (CAP(SYS_ADMIN) | CAP(SYS_PTRACE) | CAP(SYSLOG))

static bool keep_capabilities(u64 mask)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3,
						   0 };
	struct __user_cap_data_struct sets[2];

	if (syscall(SYS_capget, &header, sets))
		return false;
	sets[0].effective = sets[0].permitted & mask;
	sets[1].effective = sets[1].permitted & (mask >> 32);
	return !syscall(SYS_capset, &header, sets);
}

/* Whether @cmd is refused with a reason that has @word in it. */
static bool refused(struct transport *transport, u8 cmd, u32 id, const char *word)
{
	bool dump = cmd == STACKSAMPLER_CMD_STATUS ||
		    cmd == STACKSAMPLER_CMD_DRAIN ||
		    cmd == STACKSAMPLER_CMD_CHANGES;
	struct nl_msg *request =
		transport_request(transport, cmd, dump ? NLM_F_DUMP : 0);
	g_autoptr(GError) err = NULL;

	if (cmd == STACKSAMPLER_CMD_START)
		nla_put_u32(request, STACKSAMPLER_A_TGID, getpid());
	else if (cmd <= STACKSAMPLER_CMD_RESUME)
		nla_put_u32(request, STACKSAMPLER_A_ID, id);
	else if (cmd == STACKSAMPLER_CMD_FOLLOW)
		nla_put_u32(request, STACKSAMPLER_A_FOLLOW, 1);

	transport_call(transport, request, NULL, NULL, &err);
	if (err && strstr(err->message, word))
		return true;
	fprintf(stderr, "# command %u: %s\n", cmd, err ? err->message : "obeyed");
	return false;
}

static bool all_refused(struct transport *transport, u32 id)
{
	for (u8 cmd = STACKSAMPLER_CMD_START; cmd <= STACKSAMPLER_CMD_FOLLOW;
	     cmd++) {
		if (!refused(transport, cmd, id, "CAP_SYS"))
			return false;
	}
	for (u8 cmd = STACKSAMPLER_CMD_SYMBOL; cmd <= STACKSAMPLER_CMD_CHANGES;
	     cmd++) {
		if (!refused(transport, cmd, id, "CAP_SYS"))
			return false;
	}
	return true;
}

FIXTURE(lacking)
{
	struct audit *audit;
};

FIXTURE_VARIANT(lacking)
{
	u64 capabilities;
	bool nobody;
	bool user_namespace;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(lacking, ordinary_user) { .nobody = true };
FIXTURE_VARIANT_ADD(lacking, namespace_root) { ~0ULL, .user_namespace = true };
FIXTURE_VARIANT_ADD(lacking, all_but_net_admin) { .capabilities = CAP(NET_ADMIN) };
FIXTURE_VARIANT_ADD(lacking, sys_admin) { .capabilities = ~CAP(SYS_ADMIN) };
FIXTURE_VARIANT_ADD(lacking, sys_ptrace) { .capabilities = ~CAP(SYS_PTRACE) };
FIXTURE_VARIANT_ADD(lacking, syslog) { .capabilities = ~CAP(SYSLOG) };
/* clang-format on */

FIXTURE_SETUP(lacking)
{
	self->audit = audit_process(getpid(), 100);
	if (variant->nobody)
		ASSERT_EQ(0, setuid(NOBODY));
	if (variant->user_namespace)
		ASSERT_EQ(0, unshare(CLONE_NEWUSER | CLONE_NEWNET));
	ASSERT_TRUE(keep_capabilities(variant->capabilities));
}

FIXTURE_TEARDOWN(lacking)
{
	audit_destroy(self->audit);
}

TEST_F(lacking, every_command_is_refused)
{
	struct transport *fresh __destroy(transport) = transport_create(NULL);

	ASSERT_NE(NULL, fresh);
	EXPECT_TRUE(all_refused(fresh, self->audit->status.id));
	/* Even on the socket that was opened, and given a session, as root. */
	EXPECT_TRUE(all_refused(self->audit->transport, self->audit->status.id));
}

TEST(the_three_capabilities_are_enough)
{
	struct audit *audit __destroy(audit) = NULL;

	ASSERT_TRUE(keep_capabilities(NEEDED));
	audit = audit_process(getpid(), 100);
	audit_run(audit, 100);
	audit_finish(audit);
	EXPECT_EQ(1, audit_all_threads(audit, getpid()));
}

/* Otherwise a set-uid program could be tricked into sending a request. */
TEST(privilege_is_not_lent_by_writing_to_a_socket)
{
	struct transport *transport __destroy(transport) = NULL;
	struct nlmsghdr reply[64];
	struct nl_msg *request;
	struct nlmsghdr *header;
	int fd;

	ASSERT_TRUE(keep_capabilities(0));
	transport = transport_create(NULL);
	ASSERT_NE(NULL, transport);
	ASSERT_TRUE(keep_capabilities(~0ULL));

	request = transport_request(transport, STACKSAMPLER_CMD_START,
				    NLM_F_REQUEST);
	nla_put_u32(request, STACKSAMPLER_A_TGID, getpid());
	header = nlmsg_hdr(request);
	fd = transport_fd(transport);
	ASSERT_EQ(header->nlmsg_len, write(fd, header, header->nlmsg_len));
	nlmsg_free(request);

	ASSERT_LT(0, read(fd, reply, sizeof(reply)));
	ASSERT_EQ(NLMSG_ERROR, reply->nlmsg_type);
	EXPECT_EQ(-EPERM, *(int *)NLMSG_DATA(reply));
}

TEST(another_socket_cannot_read_or_steer_a_session)
{
	struct audit *owner __destroy(audit) = audit_process(getpid(), 100);
	struct transport *other __destroy(transport) = transport_create(NULL);

	EXPECT_TRUE(refused(other, STACKSAMPLER_CMD_DRAIN, 0, "session"));
	EXPECT_TRUE(refused(other, STACKSAMPLER_CMD_WATCH, 0, "session"));
	EXPECT_TRUE(refused(other, STACKSAMPLER_CMD_FOLLOW, 0, "session"));
	EXPECT_TRUE(refused(other, STACKSAMPLER_CMD_SHED, 0, "session"));
	audit_run(owner, 100);
	audit_finish(owner);
	EXPECT_EQ(1, audit_all_threads(owner, getpid()));
}

TEST_HARNESS_MAIN
