// SPDX-License-Identifier: GPL-2.0
/* Caches the frames of kernel addresses, and notices when modules change. */
#include "symbols/kernel/kernel_resolver.h"

#include <stdlib.h>
#include <sys/utsname.h>

#include "netlink/symbol.h"
#include "symbols/elf_object.h"
#include "symbols/kernel/kallsyms.h"
#include "symbols/kernel/vmlinux.h"
#include "util/clock.h"
#include "util/ranges.h"
#include "util/sorted.h"

#define IMAGE_NAME "[kernel.kallsyms]"
#define BPF_MODULE "bpf" /* As kallsyms has it. */
#define MODULES_CHECK_NS (NSEC_PER_SEC / 2)
#define REREAD_NS (10 * NSEC_PER_SEC)
#define MAX_VARIABLE_OFFSET (1 << 20)

struct kernel_site {
	u64 addr;
	u32 flags;
	bool in_image;
	u64 expires_ns; /* 0 unless other code can take its place unnoticed. */
	struct frames *frames;
};

struct kernel_resolver {
	struct frame_builder *builder;
	char *root;
	char *build_id;
	struct vmlinux *vmlinux;
	struct transport *transport; /* NULL unless the module names addresses. */
	struct kernel_symbol answer; /* Its latest. */
	GArray *answered; /* Ranges: the parts of the image that it has named. */
	struct kallsyms *kallsyms; /* NULL until needed, or if @hidden. */
	bool hidden;
	u64 read_ns;
	GArray *modules; /* Ranges, whose names are interned. */
	u64 checked_ns;
	GHashTable *sites;
};

static guint site_hash(const void *key)
{
	return ((const struct kernel_site *)key)->addr;
}

static gboolean site_equal(const void *left, const void *right)
{
	const struct kernel_site *a = left, *b = right;

	return a->addr == b->addr && a->flags == b->flags;
}

static void site_free(void *data)
{
	struct kernel_site *site = data;

	g_free(site->frames);
	g_free(site);
}

static char *read_build_id(const char *root, const char *notes_path)
{
	g_autofree char *path = g_build_filename(root, notes_path, NULL);
	g_autofree char *notes = NULL;
	size_t size;

	if (!g_file_get_contents(path, &notes, &size, NULL))
		return NULL;
	return build_id_from_notes(notes, size);
}

char *kernel_build_id(const char *root)
{
	return read_build_id(root, "sys/kernel/notes");
}

struct kernel_resolver *kernel_resolver_create(struct frame_builder *builder,
					       const char *root,
					       const char *vmlinux, GError **err)
{
	struct kernel_resolver *kernel = g_new0(struct kernel_resolver, 1);
	struct utsname system = {};

	kernel->builder = builder;
	kernel->root = g_strdup(root);
	kernel->build_id = kernel_build_id(root);
	kernel->answered = ranges_create();
	kernel->modules = ranges_create();
	kernel->sites =
		g_hash_table_new_full(site_hash, site_equal, site_free, NULL);
	uname(&system);
	kernel->vmlinux = vmlinux_create(builder, vmlinux, system.release,
					 kernel->build_id, err);
	if (kernel->vmlinux)
		return kernel;
	kernel_resolver_destroy(kernel);
	return NULL;
}

void kernel_resolver_destroy(struct kernel_resolver *kernel)
{
	g_hash_table_unref(kernel->sites);
	g_array_unref(kernel->modules);
	g_array_unref(kernel->answered);
	g_clear_pointer(&kernel->kallsyms, kallsyms_destroy);
	g_clear_pointer(&kernel->transport, transport_destroy);
	g_clear_pointer(&kernel->vmlinux, vmlinux_destroy);
	g_free(kernel->build_id);
	g_free(kernel->root);
	g_free(kernel);
}

void kernel_resolver_use_module(struct kernel_resolver *kernel)
{
	/* The session's socket belongs to another thread. */
	kernel->transport = transport_create(NULL);
}

/* "NAME SIZE USERS DEPENDENTS STATE ADDRESS" */
static GArray *read_modules(const char *root)
{
	g_autofree char *path = g_build_filename(root, "proc/modules", NULL);
	GArray *modules = ranges_create();
	g_autofree char *text = NULL;
	char *rest, *line;

	g_file_get_contents(path, &text, NULL, NULL);
	for (rest = text; (line = strsep(&rest, "\n"));) {
		const char *address = strstr(line, " 0x");
		struct range module = { .name = g_intern_string(
						strsep(&line, " ")) };

		if (!address)
			continue;
		module.start = strtoull(address + 1, NULL, 16);
		module.end = module.start + strtoull(line, NULL, 10);
		g_array_append_val(modules, module);
	}
	ranges_sort(modules);
	return modules;
}

static gboolean is_outside_image(void *key, void *value G_GNUC_UNUSED,
				 void *data G_GNUC_UNUSED)
{
	return !((struct kernel_site *)key)->in_image;
}

static void forget_symbols(struct kernel_resolver *kernel)
{
	g_clear_pointer(&kernel->kallsyms, kallsyms_destroy);
	g_hash_table_foreach_remove(kernel->sites, is_outside_image, NULL);
}

static void check_modules(struct kernel_resolver *kernel)
{
	g_autoptr(GArray) before = kernel->modules;
	GArray *now = read_modules(kernel->root);

	kernel->modules = now;
	kernel->checked_ns = now_ns();
	if (now->len != before->len ||
	    (now->len && memcmp(now->data, before->data,
				now->len * sizeof(struct range)) != 0))
		forget_symbols(kernel);
}

static struct kallsyms *symbols(struct kernel_resolver *kernel)
{
	g_autofree char *path = NULL;
	g_autoptr(GError) err = NULL;

	if (kernel->kallsyms || kernel->hidden)
		return kernel->kallsyms;
	if (!kernel->checked_ns)
		check_modules(kernel);
	path = g_build_filename(kernel->root, "proc/kallsyms", NULL);
	kernel->kallsyms = kallsyms_create(path, &err);
	kernel->read_ns = now_ns();
	kernel->hidden = !kernel->kallsyms;
	if (err)
		dictionary_note(kernel->builder->dict, 0,
				"kernel frames have no names: %s", err->message);
	return kernel->kallsyms;
}

static bool is_loaded(const struct kernel_resolver *kernel, const char *name)
{
	for (u32 i = 0; i < kernel->modules->len; i++) {
		if (!strcmp(range_at(kernel->modules, i)->name, name))
			return true;
	}
	return false;
}

/*
 * kallsyms gives no sizes, so the nearest symbol may belong to other code.
 * Accept it only if it is of the module at @addr, or the list was read
 * recently.
 */
static const struct kernel_symbol *
find_outside_image(struct kernel_resolver *kernel, u64 addr, u64 asked_ns)
{
	const struct kernel_symbol *symbol;
	const struct range *module;

	check_modules(kernel);
	module = ranges_find(kernel->modules, addr);
	/* Nothing tells cheaply when BPF programs come and go. */
	if (!module && now_ns() - kernel->read_ns > REREAD_NS)
		forget_symbols(kernel);
	if (!symbols(kernel))
		return NULL;
	symbol = kallsyms_in_modules(kernel->kallsyms, addr);
	if (!symbol || (module && !strcmp(symbol->module, module->name)))
		return symbol;
	/* From Linux 6.4, a module's data lies apart from its code. */
	if (is_loaded(kernel, symbol->module))
		return symbol->is_code ? NULL : symbol;
	return kernel->read_ns + REREAD_NS > asked_ns && symbol->is_code ?
		       symbol :
		       NULL;
}

/* A symbol reaches at least as far as the last address that was found in it. */
static void remember_answer(GArray *answered, u64 addr,
			    const struct symbol_reply *reply)
{
	struct range range = { addr - reply->offset, addr + 1,
			       .name = reply->name };
	u32 count = count_up_to(answered, struct range, start, range.start);

	if (count && range_at(answered, count - 1)->start == range.start)
		*range_at(answered, count - 1) = range;
	else
		g_array_insert_val(answered, count, range);
}

static bool lies_among_answers(const struct kernel_resolver *kernel, u64 addr)
{
	const GArray *answered = kernel->answered;

	return answered->len && addr >= range_at(answered, 0)->start &&
	       addr < range_at(answered, answered->len - 1)->end;
}

/*
 * The module's reply is the same for a BPF program and for a function of the image.
 * kallsyms tells them apart, but is slow to read. The security hooks, which most
 * system calls pass, are of the image.
 */
static bool is_bpf_program(struct kernel_resolver *kernel, u64 addr,
			   const char *name)
{
	return g_str_has_prefix(name, "bpf_") &&
	       !g_str_has_prefix(name, "bpf_lsm_") &&
	       !lies_among_answers(kernel, addr) &&
	       !kallsyms_in_image(kernel->kallsyms, addr);
}

/*
 * Returns whether the module has settled the matter, in @kernel->answer. That has no
 * name if no symbol holds @addr, which kallsyms could only guess at: it gives no sizes.
 * The module does not tell code from data, so @is_code is taken on trust.
 */
static bool ask_module(struct kernel_resolver *kernel, u64 addr, bool is_code)
{
	const struct range *known = ranges_find(kernel->answered, addr);
	struct symbol_reply reply;

	if (known) {
		kernel->answer = (struct kernel_symbol){ known->start,
							 known->name, NULL,
							 is_code };
		return true;
	}
	if (!kernel->transport)
		return false;
	if (!symbol_lookup(kernel->transport, addr, &reply, NULL)) {
		g_clear_pointer(&kernel->transport, transport_destroy);
		return false;
	}
	/* For a module's variable it may name an empty alias, or the last function. */
	if (reply.module && !is_code)
		return false;
	if (reply.name && !reply.module) {
		if (is_bpf_program(kernel, addr, reply.name))
			reply.module = BPF_MODULE;
		else
			remember_answer(kernel->answered, addr, &reply);
	}
	kernel->answer = (struct kernel_symbol){ addr - reply.offset, reply.name,
						 reply.module, is_code };
	return true;
}

static const struct kernel_symbol *find_symbol(struct kernel_resolver *kernel,
					       u64 addr, bool expect_code)
{
	if (!symbols(kernel))
		return NULL;
	if (ask_module(kernel, addr, expect_code))
		return kernel->answer.name ? &kernel->answer : NULL;
	return kallsyms_in_image(kernel->kallsyms, addr) ?:
		       find_outside_image(kernel, addr, now_ns());
}

void kernel_resolver_preload(struct kernel_resolver *kernel)
{
	if (symbols(kernel) &&
	    !ask_module(kernel, kallsyms_text_start(kernel->kallsyms), true))
		kallsyms_in_modules(kernel->kallsyms, 0);
	vmlinux_preload(kernel->vmlinux);
}

static u32 module_object(struct kernel_resolver *kernel, const char *name)
{
	g_autofree char *notes =
		g_strdup_printf("sys/module/%s/notes/.note.gnu.build-id", name);
	g_autofree char *build_id = read_build_id(kernel->root, notes);

	return frame_builder_object(kernel->builder, OBJECT_MODULE, name,
				    build_id);
}

static u32 image_object(struct kernel_resolver *kernel)
{
	return frame_builder_object(kernel->builder, OBJECT_KERNEL, IMAGE_NAME,
				    kernel->build_id);
}

/* No address goes into a recording: it would give the kernel's layout away. */
static u32 pseudo_frame(struct kernel_resolver *kernel, const char *name)
{
	return frame_builder_plain_frame(kernel->builder, image_object(kernel),
					 0, 0, name);
}

static struct kernel_site *create_site(struct kernel_resolver *kernel, u64 addr,
				       u32 flags)
{
	const struct kernel_symbol *symbol =
		find_symbol(kernel, addr - !!(flags & FRAME_RETURN), true);
	struct kernel_site *site = g_new0(struct kernel_site, 1);
	/* Record the image first: modules' debug info is found through it. */
	u32 image = image_object(kernel);

	site->addr = addr;
	site->flags = flags;
	/* Asking again costs little, unless it takes kallsyms. */
	if (kernel->transport &&
	    (!symbol || !g_strcmp0(symbol->module, BPF_MODULE)))
		site->expires_ns = now_ns() + MODULES_CHECK_NS;
	if (!symbol || !symbol->is_code) {
		site->frames = frames_of_one(pseudo_frame(kernel, "[unknown]"));
	} else if (symbol->module) {
		site->frames =
			vmlinux_frames(kernel->vmlinux,
				       module_object(kernel, symbol->module),
				       symbol->name, addr - symbol->addr, flags);
	} else {
		u64 offset = addr - kallsyms_text_start(kernel->kallsyms);

		site->in_image = true;
		site->frames = vmlinux_frames(kernel->vmlinux, image,
					      symbol->name, offset, flags);
	}
	g_hash_table_add(kernel->sites, site);
	return site;
}

static const struct frames *frames_at(struct kernel_resolver *kernel, u64 addr,
				      u32 flags)
{
	struct kernel_site key = { .addr = addr, .flags = flags };
	struct kernel_site *site = g_hash_table_lookup(kernel->sites, &key);

	/* Another module may have been loaded at this address. */
	if (site && !site->in_image &&
	    now_ns() - kernel->checked_ns > MODULES_CHECK_NS) {
		check_modules(kernel);
		site = g_hash_table_lookup(kernel->sites, &key);
	}
	if (!site || (site->expires_ns && now_ns() > site->expires_ns))
		site = create_site(kernel, addr, flags);
	return site->frames;
}

u32 kernel_resolver_stack(struct kernel_resolver *kernel, const u64 *addrs,
			  size_t count, bool exact)
{
	struct dictionary *dict = kernel->builder->dict;
	u32 stack = 0;

	if (count && !addrs[count - 1]) {
		stack = dictionary_stack(
			dict, 0,
			frame_builder_plain_frame(kernel->builder,
						  image_object(kernel), 0, 0,
						  "[truncated]"));
		count--;
	}
	while (count--) {
		u32 flags = exact && !count ? 0 : FRAME_RETURN;

		stack = stack_with_frames(dict, stack,
					  frames_at(kernel, addrs[count], flags));
		/* Without kallsyms every frame is "[unknown]": keep one. */
		if (kernel->hidden)
			break;
	}
	return stack;
}

char *kernel_resolver_variable(struct kernel_resolver *kernel, u64 addr)
{
	const struct kernel_symbol *symbol;

	/* Most locks are on the heap, far from the image. On arm64 modules lie below that. */
	if (!symbols(kernel) ||
	    llabs((s64)(addr - kallsyms_text_start(kernel->kallsyms))) >
		    UINT32_MAX)
		return NULL;
	symbol = find_symbol(kernel, addr, false);
	if (!symbol || symbol->is_code ||
	    addr - symbol->addr > MAX_VARIABLE_OFFSET)
		return NULL;
	return name_with_offset(symbol->name, addr - symbol->addr);
}
