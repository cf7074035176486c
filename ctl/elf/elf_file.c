// SPDX-License-Identifier: GPL-2.0
/* Wraps libelf in the checks that an untrusted file needs. */
#include "elf/elf_file.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#define MAX_BUILD_ID 64
#define MAX_NOTES_SIZE 4096
#define MAX_SECTION_NAMES_SIZE (16 << 20)
#define MIN_MAPPED_SIZE (32 << 20)
#define MAX_COPY_SIZE (16 << 20)
#define MAX_COPIES_SIZE (64 << 20)

static _Atomic u32 nr_open;
static _Atomic u64 copies_size;

char *build_id_text(const u8 *bytes, size_t size)
{
	GString *text;

	if (size < 2 || size > MAX_BUILD_ID)
		return NULL;
	text = g_string_new(NULL);
	for (size_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02x", bytes[i]);
	return g_string_free(text, FALSE);
}

char *build_id_from_notes(const void *notes, size_t size)
{
	const u8 *bytes = notes;
	Elf32_Nhdr note;

	for (u64 at = 0; at + sizeof(note) <= size;) {
		u64 name = at + sizeof(note), desc;

		memcpy(&note, bytes + at, sizeof(note));
		desc = name + (((u64)note.n_namesz + 3) & ~3ULL);
		if (desc + note.n_descsz > size)
			break;
		if (note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(bytes + name, ELF_NOTE_GNU, note.n_namesz))
			return build_id_text(bytes + desc, note.n_descsz);
		at = desc + (((u64)note.n_descsz + 3) & ~3ULL);
	}
	return NULL;
}

static char *build_id_at(const struct elf_file *file, u64 offset, u64 size)
{
	u8 notes[MAX_NOTES_SIZE];
	ssize_t got = pread(file->fd, notes, MIN(size, sizeof(notes)), offset);

	return got > 0 ? build_id_from_notes(notes, got) : NULL;
}

/* Not done with libdw, which reads each note whole, whatever size it claims. */
static char *read_build_id(const struct elf_file *file)
{
	Elf_Scn *section = NULL;
	char *id = NULL;
	GElf_Shdr shdr;
	GElf_Phdr phdr;

	while (!id && (section = elf_nextscn(file->elf, section))) {
		if (gelf_getshdr(section, &shdr) && shdr.sh_type == SHT_NOTE)
			id = build_id_at(file, shdr.sh_offset, shdr.sh_size);
	}
	for (int i = 0; !id && i < file->header.e_phnum; i++) {
		if (gelf_getphdr(file->elf, i, &phdr) && phdr.p_type == PT_NOTE)
			id = build_id_at(file, phdr.p_offset, phdr.p_filesz);
	}
	return id;
}

/* Extended numbering can make libelf allocate without bound, so refuse it. */
static bool has_bounded_header(int fd)
{
	union {
		Elf32_Ehdr small;
		Elf64_Ehdr large;
	} h;

	if (pread(fd, &h, sizeof(h), 0) != sizeof(h) ||
	    h.small.e_ident[EI_DATA] != ELFDATA2LSB)
		return false;
	if (h.small.e_ident[EI_CLASS] == ELFCLASS32)
		return h.small.e_phnum != PN_XNUM &&
		       (h.small.e_shnum || !h.small.e_shoff);
	return h.large.e_phnum != PN_XNUM &&
	       (h.large.e_shnum || !h.large.e_shoff);
}

/*
 * Whoever can write to a mapped file can change it after libelf has checked it,
 * or truncate it while it is in use. So a file is read into memory, unless it
 * is large and belongs to sampctl's own user.
 */
static bool may_map(const struct stat *st)
{
	return st->st_size >= MIN_MAPPED_SIZE &&
	       (!st->st_uid || st->st_uid == geteuid()) && !(st->st_mode & 0022);
}

static bool begin(struct elf_file *file)
{
	GElf_Shdr names;

	if (fstat(file->fd, &file->st) || !has_bounded_header(file->fd))
		return false;
	file->mapped = may_map(&file->st);
	elf_version(EV_CURRENT);
	file->elf = elf_begin(file->fd,
			      file->mapped ? ELF_C_READ_MMAP_PRIVATE : ELF_C_READ,
			      NULL);
	if (!file->elf || !gelf_getehdr(file->elf, &file->header) ||
	    file->header.e_shstrndx == SHN_XINDEX)
		return false;
	if (!gelf_getshdr(elf_getscn(file->elf, file->header.e_shstrndx), &names))
		return true;
	return names.sh_size <= MAX_SECTION_NAMES_SIZE &&
	       !(names.sh_flags & SHF_COMPRESSED);
}

struct elf_file *elf_file_create(int fd)
{
	struct elf_file *file;

	if (fd < 0)
		return NULL;
	file = g_new0(struct elf_file, 1);
	file->fd = fd;
	nr_open++;
	if (!begin(file)) {
		elf_file_destroy(file);
		return NULL;
	}
	file->build_id = read_build_id(file);
	return file;
}

struct elf_file *elf_file_from_memory(const void *image, size_t size)
{
	int fd = memfd_create("elf", MFD_CLOEXEC);

	if (fd >= 0 && write(fd, image, size) != (ssize_t)size) {
		close(fd);
		return NULL;
	}
	return elf_file_create(fd);
}

static bool has_server(int fd)
{
	struct statfs fs;

	if (fstatfs(fd, &fs))
		return false;
	switch ((u32)fs.f_type) {
	case CEPH_SUPER_MAGIC:
	case CIFS_SUPER_MAGIC:
	case FUSE_SUPER_MAGIC:
	case NFS_SUPER_MAGIC:
	case SMB2_SUPER_MAGIC:
		return true;
	default:
		return false;
	}
}

void elf_file_copy_if_remote(struct elf_file *file)
{
	off_t size, at = 0;
	int fd;

	/* Local disks have a major number. */
	if (!file || major(file->st.st_dev) || file->st.st_size > MAX_COPY_SIZE ||
	    copies_size > MAX_COPIES_SIZE || !has_server(file->fd))
		return;
	size = file->st.st_size;
	fd = memfd_create("elf", MFD_CLOEXEC);
	if (fd < 0)
		return;
	while (at < size && sendfile(fd, file->fd, &at, size - at) > 0)
		;
	/* libelf goes on with the same descriptor number. */
	file->copied = at == size && !elf_file_changed(file) &&
		       dup3(fd, file->fd, O_CLOEXEC) >= 0;
	if (file->copied)
		copies_size += size;
	close(fd);
}

void elf_file_destroy(struct elf_file *file)
{
	elf_end(file->elf);
	close(file->fd);
	nr_open--;
	if (file->copied)
		copies_size -= file->st.st_size;
	g_slist_free_full(file->inflated, g_free);
	g_free(file->build_id);
	g_free(file);
}

u32 elf_files_open(void)
{
	return nr_open;
}

bool elf_file_changed(const struct elf_file *file)
{
	struct stat now;

	/* On a network file system, fstat() fails once the file is removed. */
	if (file->copied || fstat(file->fd, &now))
		return false;
	return now.st_size != file->st.st_size ||
	       now.st_mtim.tv_sec != file->st.st_mtim.tv_sec ||
	       now.st_mtim.tv_nsec != file->st.st_mtim.tv_nsec;
}

const char *elf_file_section_name(const struct elf_file *file,
				  const GElf_Shdr *header)
{
	return elf_strptr(file->elf, file->header.e_shstrndx, header->sh_name) ?:
		       "";
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name,
			  GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	GElf_Shdr unwanted;

	header = header ?: &unwanted;
	while (file && (section = elf_nextscn(file->elf, section))) {
		if (gelf_getshdr(section, header) &&
		    header->sh_type != SHT_NOBITS &&
		    !strcmp(elf_file_section_name(file, header), name))
			break;
	}
	return section;
}

u64 elf_file_section_cost(const struct elf_file *file, Elf_Scn *section)
{
	/* Both kinds of compression header, as they are in the file. */
	union {
		Elf32_Chdr small;
		Elf64_Chdr large;
		struct __attribute__((packed)) {
			char magic[4];
			u64 size;
		} gnu;
	} h = {};
	GElf_Shdr shdr;
	u64 size;

	if (!gelf_getshdr(section, &shdr))
		return UINT64_MAX;
	if (!(shdr.sh_flags & SHF_COMPRESSED) &&
	    !g_str_has_prefix(elf_file_section_name(file, &shdr), ".zdebug"))
		return file->mapped && shdr.sh_size <= 16 * MAX_ELF_LOAD ?
			       0 :
			       shdr.sh_size;

	if (pread(file->fd, &h, sizeof(h), shdr.sh_offset) < 0)
		return UINT64_MAX;
	if (!(shdr.sh_flags & SHF_COMPRESSED))
		size = GUINT64_FROM_BE(h.gnu.size);
	else if (gelf_getclass(file->elf) == ELFCLASS32)
		size = h.small.ch_size;
	else
		size = h.large.ch_size;
	return MAX(size, shdr.sh_size);
}

Elf_Data *elf_file_data(const struct elf_file *file, Elf_Scn *section)
{
	GElf_Shdr shdr;
	Elf_Data *data;

	if (!gelf_getshdr(section, &shdr) || shdr.sh_size > MAX_ELF_LOAD ||
	    shdr.sh_flags & SHF_COMPRESSED || elf_file_changed(file))
		return NULL;
	data = elf_getdata(section, NULL);
	return data && data->d_buf && data->d_size ? data : NULL;
}

Elf_Data *elf_file_strings(const struct elf_file *file, size_t index)
{
	Elf_Data *data = elf_file_data(file, elf_getscn(file->elf, index));

	return data && !((char *)data->d_buf)[data->d_size - 1] ? data : NULL;
}

Elf_Data *debug_section(Elf *elf, const char *kind)
{
	Elf_Scn *section = NULL;
	GElf_Shdr shdr;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)) &&
	       gelf_getshdr(section, &shdr)) {
		const char *name = elf_strptr(elf, names, shdr.sh_name) ?: "";

		if (shdr.sh_type != SHT_NOBITS &&
		    (g_str_has_prefix(name, ".debug_") ||
		     g_str_has_prefix(name, ".zdebug_")) &&
		    !strcmp(strchr(name, '_') + 1, kind))
			return elf_getdata(section, NULL);
	}
	return NULL;
}
