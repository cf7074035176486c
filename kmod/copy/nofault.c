// SPDX-License-Identifier: GPL-2.0
/* Reads memory, tasks and lists through pointers that cannot be trusted. */
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "copy/nofault.h"

/* Whether @address, which maps @page, is of vmlinux. On x86 virt_addr_valid() says so. */
static bool ss_in_image(const void *address, struct page *page)
{
#ifdef CONFIG_ARM64
	return PHYS_PFN(__kimg_to_phys((unsigned long)address)) ==
	       page_to_pfn(page);
#else
	return false;
#endif
}

/*
 * Device registers are mapped among the stacks, and a freed stack's address may
 * go to them at any time. So read the page that is there now by the direct map.
 * Only the kernel's image stays put, and arm64 may leave its data out of that map.
 */
static const void *ss_safe_alias(const void *from, size_t size)
{
	unsigned long address = (unsigned long)from;
	struct page *page;

	if (!is_vmalloc_addr(from) &&
	    (address < MODULES_VADDR || address >= MODULES_END))
		return NULL;
	if (offset_in_page(from) + size > PAGE_SIZE)
		return NULL;
	page = vmalloc_to_page(from);
	if (!page || !pfn_valid(page_to_pfn(page)))
		return NULL;
	if (ss_in_image(from, page))
		return from;
	from = page_address(page) + offset_in_page(from);
	return virt_addr_valid(from) ? from : NULL;
}

bool ss_read_bytes_nofault(void *to, const void *from, size_t size)
{
	if (!virt_addr_valid(from))
		from = ss_safe_alias(from, size);
	return from && !copy_from_kernel_nofault(to, from, size);
}

/* The task may have been freed: confirm it by its pid. */
bool ss_task_exists(const struct task_struct *task)
{
	pid_t pid;

	return task && ss_read_nofault(&pid, &task->pid) &&
	       pid_task(find_pid_ns(pid, &init_pid_ns), PIDTYPE_PID) == task;
}

/* Each returns NULL unless the neighbour points back at @node. */
static const struct list_head *ss_list_next(const struct list_head *node)
{
	const struct list_head *next = ss_peek(&node->next);

	return next && ss_peek(&next->prev) == node ? next : NULL;
}

static const struct list_head *ss_list_prev(const struct list_head *node)
{
	const struct list_head *prev = ss_peek(&node->prev);

	return prev && ss_peek(&prev->next) == node ? prev : NULL;
}

bool ss_list_linked(const struct list_head *node)
{
	return ss_list_next(node) && ss_list_prev(node);
}

bool ss_list_has(const struct list_head *node,
		 bool (*match)(const struct list_head *node, const void *data),
		 const void *data)
{
	const struct list_head *next = node, *prev = node;
	int i;

	for (i = 0; i <= SS_MAX_LIST_STEPS; i++) {
		if (match(prev, data) || match(next, data))
			return true;
		next = ss_list_next(next);
		prev = ss_list_prev(prev);
		if (!next || !prev || next == node)
			break;
	}
	return false;
}
