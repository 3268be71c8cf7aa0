/* Tells whose NPP code a file holds, even a stripped one. cli/src/holding.rs explains the marks,
 * and applies the same rule to the files that are known before the program starts. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preload.h"

struct bytes {
  const char* start;
  size_t size;
};

/* It is empty if it does not lie within the whole. */
static struct bytes part(struct bytes whole, size_t offset, size_t size) {
  int fits = offset <= whole.size && size <= whole.size - offset;
  return fits ? (struct bytes){whole.start + offset, size} : (struct bytes){"", 0};
}

static struct bytes section(struct bytes file, const char* name) {
  const ElfW(Ehdr)* header = (const void*)file.start;
  struct bytes table = part(file, header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)));
  const ElfW(Shdr)* all = (const void*)table.start;
  size_t count = table.size / sizeof *all, length = strlen(name) + 1;
  if (header->e_shstrndx >= count) return part(file, 0, 0);
  struct bytes names =
      part(file, all[header->e_shstrndx].sh_offset, all[header->e_shstrndx].sh_size);
  for (size_t i = 0; i < count; i++) {
    struct bytes found = part(names, all[i].sh_name, length);
    if (found.size && memcmp(found.start, name, length) == 0) {
      return part(file, all[i].sh_offset, all[i].sh_size);
    }
  }
  return part(file, 0, 0);
}

static int has(struct bytes bytes, const char* text) {
  return memmem(bytes.start, bytes.size, text, strlen(text)) != NULL;
}

static enum holding holding_in(struct bytes file) {
  struct bytes constants = section(file, ".rodata"), names = section(file, ".dynstr");
  if (section(file, ".nv_fatbin").size && has(constants, "9NppStatus")) {
    int has_kernels = has(constants, "SignalSource") || has(constants, "SignalReductionKernel") ||
                      has(constants, "ImageReductionKernel");
    int has_other_npp = has(names, "libnpp") || has(names, "librnpp") ||
                        has(constants, "the program was built for another ABI");
    if (has_kernels || !has_other_npp) return HOLDS_NVIDIAS_NPP;
  }
  return has(names, "rnppGetAbiName") ? HOLDS_RNPP : HOLDS_NO_NPP;
}

enum holding holding_of(const char* path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return HOLDS_NO_NPP;
  struct stat status;
  void* start = MAP_FAILED;
  if (fstat(descriptor, &status) == 0 && (size_t)status.st_size >= sizeof(ElfW(Ehdr))) {
    start = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  }
  close(descriptor);
  if (start == MAP_FAILED) return HOLDS_NO_NPP;
  enum holding holding = holding_in((struct bytes){start, status.st_size});
  munmap(start, status.st_size);
  return holding;
}
