// SPDX-License-Identifier: GPL-2.0
/* Copies user memory page by page, once the page tables show each to be RAM. */
#include <linux/mm.h>
#include <linux/pgtable.h>
#include <linux/uaccess.h>

#include "compat/versions.h"
#include "copy/user_memory.h"

#define SS_PFN_HOLE (-1UL)
#define SS_PFN_NOT_PRESENT (-2UL) /* Swapped out, or being replaced. */

static unsigned long ss_huge_pfn(unsigned long first, unsigned long address,
				 unsigned long size)
{
	return first + ((address & (size - 1)) >> PAGE_SHIFT);
}

/*
 * To copy or migrate a page, the kernel empties its entry for a moment, under the
 * lock of the table. We cannot wait for that lock, as its holder may be waiting
 * for this CPU to flush its TLB. The lock of a table that is going may be freed.
 */
static bool ss_pte_is_hole(pmd_t *pmd, pte_t *ptep)
{
	spinlock_t lock; /* A copy, which guards nothing. */

	smp_rmb(); /* The empty entry before the lock. */
	if (copy_from_kernel_nofault(&lock, pte_lockptr(current->mm, pmd),
				     sizeof(lock)) ||
	    spin_is_locked(&lock))
		return false;
	smp_rmb(); /* The lock before the entry, which it may have covered. */
	return pte_none(READ_ONCE(*ptep));
}

/*
 * As in the fast path of get_user_pages(), having interrupts off keeps the page
 * tables of current->mm from being freed. get_user_pages() itself cannot tell a
 * hole from a page that is swapped out, and takes a reference that we do not need.
 *
 * A live stack has no hole as big as a page table, so an empty entry of a higher
 * level is that of a huge page that is being made or moved.
 */
static unsigned long ss_user_pfn(unsigned long address)
{
	pgd_t *pgdp = pgd_offset(current->mm, address), pgd = READ_ONCE(*pgdp);
	p4d_t *p4dp, p4d;
	pud_t *pudp, pud;
	pmd_t pmd;
	pte_t *ptep, pte;

	if (!pgd_present(pgd))
		return SS_PFN_NOT_PRESENT;

	p4dp = p4d_offset_lockless(pgdp, pgd, address);
	p4d = READ_ONCE(*p4dp);
	if (!p4d_present(p4d))
		return SS_PFN_NOT_PRESENT;

	pudp = pud_offset_lockless(p4dp, p4d, address);
	pud = READ_ONCE(*pudp);
	if (!pud_present(pud))
		return SS_PFN_NOT_PRESENT;
	if (pud_leaf(pud))
		return ss_huge_pfn(pud_pfn(pud), address, PUD_SIZE);

	pmd = READ_ONCE(*pmd_offset_lockless(pudp, pud, address));
	if (!pmd_present(pmd))
		return SS_PFN_NOT_PRESENT;
	if (pmd_leaf(pmd))
		return ss_huge_pfn(pmd_pfn(pmd), address, PMD_SIZE);

	ptep = pte_offset_kernel(&pmd, address);
	pte = READ_ONCE(*ptep);
	if (pte_present(pte))
		return pte_pfn(pte);
	return pte_none(pte) && ss_pte_is_hole(&pmd, ptep) ? SS_PFN_HOLE :
							     SS_PFN_NOT_PRESENT;
}

static bool ss_pfn_is_ram(unsigned long pfn)
{
	struct page *page;

	if (pfn == SS_PFN_HOLE || pfn == SS_PFN_NOT_PRESENT || !pfn_valid(pfn))
		return false;
	page = pfn_to_page(pfn);
	return is_zero_pfn(pfn) ||
	       !(PageReserved(page) || is_zone_device_page(page));
}

/* A page of memfd_secret() is one that the direct map lacks. */
static bool ss_is_secret(const void *alias)
{
	u8 byte;

	return copy_from_kernel_nofault(&byte, alias, sizeof(byte));
}

static bool ss_user_read_page(void *to, unsigned long from, size_t size,
			      bool holes)
{
	unsigned long pfn = ss_user_pfn(from);
	const void *alias;

	if (pfn == SS_PFN_HOLE && holes) {
		memset(to, 0, size);
		return true;
	}
	if (!ss_pfn_is_ram(pfn))
		return false;
	alias = page_address(pfn_to_page(pfn)) + offset_in_page(from);
	if (ss_is_secret(alias))
		return false;
	if (!copy_from_user_nofault(to, (const void __user *)from, size))
		return true;

	/*
	 * NUMA balancing or a protection key hides the page from us. Read it
	 * through the direct map, and keep the bytes only if it is still mapped.
	 */
	if (copy_from_kernel_nofault(to, alias, size))
		return false;
	smp_rmb(); /* The bytes before the page table entry. */
	return ss_user_pfn(from) == pfn;
}

size_t ss_user_memory_read(void *to, unsigned long from, size_t size, bool holes)
{
	size_t done, piece;

	lockdep_assert_irqs_disabled();
	from = untagged_addr(from);
	if (from >= TASK_SIZE_MAX)
		return 0;
	size = min_t(size_t, size, TASK_SIZE_MAX - from);

	pagefault_disable();
	for (done = 0; done < size; done += piece) {
		piece = min_t(size_t, size - done,
			      PAGE_SIZE - offset_in_page(from + done));
		if (!ss_user_read_page(to + done, from + done, piece, holes))
			break;
	}
	pagefault_enable();
	return done;
}
