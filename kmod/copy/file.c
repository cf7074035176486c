// SPDX-License-Identifier: GPL-2.0
/* Describes a task's open file or socket, using only nofault reads. */
#include <linux/fdtable.h>
#include <linux/fs.h>
#include <linux/nospec.h>
#include <net/af_unix.h>
#include <net/sock.h>

#include "compat/versions.h"
#include "copy/file.h"
#include "copy/nofault.h"

static void ss_address_inet(struct ss_address *out, __be32 ip, __be16 port)
{
	out->size = sizeof(out->in);
	out->in = (struct sockaddr_in){
		.sin_family = AF_INET,
		.sin_port = port,
		.sin_addr.s_addr = ip,
	};
}

static void __maybe_unused ss_address_inet6(struct ss_address *out,
					    const struct in6_addr *ip,
					    __be16 port)
{
	out->size = sizeof(out->in6);
	out->in6 = (struct sockaddr_in6){
		.sin6_family = AF_INET6,
		.sin6_port = port,
		.sin6_addr = *ip,
	};
}

static void ss_address_unix(struct ss_address *out, const struct unix_sock *sk)
{
	struct unix_address *address;
	unsigned int size;

	if (ss_read_nofault(&address, &sk->addr) &&
	    ss_read_nofault(&size, &address->len) && size <= sizeof(out->un) &&
	    ss_read_bytes_nofault(&out->un, address->name, size))
		out->size = size;
}

static void ss_file_read_socket(struct ss_file *out, const struct file *file)
{
	struct unix_sock *peer;
	struct sock_common sk;
	struct socket *socket;
	void *sock;

	if (!ss_read_nofault(&socket, &file->private_data) ||
	    !ss_read_nofault(&sock, &socket->sk) || !ss_read_nofault(&sk, sock))
		return;

	switch (sk.skc_family) {
	case AF_INET:
		ss_address_inet(&out->local, sk.skc_rcv_saddr, htons(sk.skc_num));
		ss_address_inet(&out->remote, sk.skc_daddr, sk.skc_dport);
		break;
#if IS_ENABLED(CONFIG_IPV6)
	case AF_INET6:
		ss_address_inet6(&out->local, &sk.skc_v6_rcv_saddr,
				 htons(sk.skc_num));
		ss_address_inet6(&out->remote, &sk.skc_v6_daddr, sk.skc_dport);
		break;
#endif
	case AF_UNIX:
		ss_address_unix(&out->local, sock);
		if (ss_read_nofault(&peer, &((struct unix_sock *)sock)->peer))
			ss_address_unix(&out->remote, peer);
		break;
	}
}

static void ss_file_read_name(struct ss_file *out, const struct dentry *dentry)
{
	struct qstr name;
	size_t size = 0;

	if (dentry && ss_read_nofault(&name, &dentry->d_name)) {
		size = min_t(size_t, name.len, sizeof(out->name) - 1);
		if (!ss_read_bytes_nofault(out->name, name.name, size))
			size = 0;
	}
	out->name[size] = '\0';
}

static bool ss_file_describe(struct ss_file *out, const struct inode *inode,
			     const struct dentry *dentry)
{
	struct super_block *sb;
	dev_t device;

	if (!ss_read_nofault(&out->mode, &inode->i_mode) ||
	    !ss_read_nofault(&out->inode, &inode->i_ino) ||
	    !ss_read_nofault(&sb, &inode->i_sb) ||
	    !ss_read_nofault(&device, &sb->s_dev))
		return false;

	out->device = new_encode_dev(device);
	out->inode_lock = &inode->i_rwsem;
	out->local.size = 0;
	out->remote.size = 0;
	ss_file_read_name(out, dentry);
	return true;
}

bool ss_file_read_inode(struct ss_file *out, const struct inode *inode)
{
	struct hlist_node *alias = ss_peek(&inode->i_dentry.first);
	const struct dentry *dentry = alias ? ss_dentry_of_alias(alias) : NULL;

	out->pos_lock = NULL;
	return ss_file_describe(out, inode, dentry) &&
	       (!dentry || ss_peek(&dentry->d_inode) == inode);
}

bool ss_file_read(struct ss_file *out, struct task_struct *task, unsigned long fd)
{
	struct file *file = NULL;
	struct fdtable *table;

	/* Only the task itself changes this pointer. */
	if (!task->files)
		return false;

	rcu_read_lock();
	table = files_fdtable(task->files);
	if (fd < table->max_fds) {
		fd = array_index_nospec(fd, table->max_fds);
		file = rcu_dereference(table->fd[fd]);
	}
	rcu_read_unlock();
	if (!file || !ss_file_describe(out, ss_peek(&file->f_inode),
				       ss_peek(&file->f_path.dentry)))
		return false;

	out->pos_lock = &file->f_pos_lock;
	if (S_ISSOCK(out->mode))
		ss_file_read_socket(out, file);
	return true;
}
