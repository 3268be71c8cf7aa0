/* Names the NPP code that rnpp cannot replace, in a script's programs and in plug-ins too. It looks
 * when the program starts, at each dlsym in a library that it opened, and when it exits. */
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "preload.h"

enum { REMEMBERED_FILES = 4096 };

static void say(const char* path, const char* text) {
  struct iovec line[] = {{"rnpp: ", 6}, {(void*)path, strlen(path)}, {(void*)text, strlen(text)}};
  if (writev(STDERR_FILENO, line, 3) < 0) return;
}

/* Keeps FNV-1a hashes of the paths in an open-addressed table. */
static int is_new(const char* path) {
  static uint64_t seen[REMEMBERED_FILES];
  uint64_t hash = 0xCBF29CE484222325;
  for (; *path; path++) hash = (hash ^ (unsigned char)*path) * 0x100000001B3;
  for (size_t step = 0; step < REMEMBERED_FILES; step++) {
    uint64_t* slot = &seen[(hash + step) % REMEMBERED_FILES];
    if (*slot == hash) return 0;
    if (*slot == 0) {
      *slot = hash;
      break;
    }
  }
  return 1;
}

/* `rnpp run` lists the files that it has named itself, each with a colon on both sides. */
static int was_named(const char* path) {
  const char* list = getenv("RNPP_RUN_NAMED");
  for (const char* at = list; at && (at = strchr(at, ':')); at++) {
    if (strncmp(at + 1, path, strlen(path)) == 0 && at[1 + strlen(path)] == ':') return 1;
  }
  return 0;
}

static const char* path_of(const struct dl_phdr_info* file) {
  static char program[PATH_MAX];
  if (file->dlpi_name[0]) return file->dlpi_name;
  return readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? program : "";
}

static const ElfW(Dyn) * dynamic_section(const struct dl_phdr_info* file) {
  for (int i = 0; i < file->dlpi_phnum; i++) {
    const ElfW(Phdr)* segment = &file->dlpi_phdr[i];
    if (segment->p_type == PT_DYNAMIC) return (const void*)(file->dlpi_addr + segment->p_vaddr);
  }
  return NULL;
}

static void report(const struct dl_phdr_info* file) {
  const char* path = path_of(file);
  int version = replaced_version(file->dlpi_addr, dynamic_section(file));
  if (version == 0) {
    /* NPP's other libraries are NVIDIA's by design. */
    const char* name = strrchr(path, '/');
    if (name && strncmp(name, "/libnpp", strlen("/libnpp")) == 0) return;
    if (holding_of(path) != HOLDS_NVIDIAS_NPP || was_named(path)) return;
    say(path,
        " has NVIDIA's NPP linked in statically, and rnpp cannot replace the calls that are bound"
        " to it; link it again with rnpp's static libraries, or with shared ones\n");
  } else if (version != MAJOR && holding_of(path) != HOLDS_RNPP) {
    say(path, " is of another NPP than the ABI " ABI
              ", so rnpp does not replace it; give `rnpp run` its ABI with --abi\n");
  }
}

/* glibc holds a lock during the whole iteration, which also guards this file's statics. */
static int visit(struct dl_phdr_info* file, size_t size, void* is_first) {
  static unsigned long long loads_seen;
  (void)size;
  if (*(int*)is_first && file->dlpi_adds == loads_seen) return 1;
  *(int*)is_first = 0;
  loads_seen = file->dlpi_adds;
  if (is_new(file->dlpi_name)) report(file);
  return 0;
}

void report_new_files(void) {
  int is_first = 1, error = errno;
  dl_iterate_phdr(visit, &is_first);
  errno = error;
}

static pid_t started_as;

__attribute__((constructor)) static void at_start(void) {
  started_as = getpid();
  report_new_files();
}

/* In a forked child, a thread that no longer exists may hold that lock. */
__attribute__((destructor)) static void at_exit(void) {
  if (getpid() == started_as) report_new_files();
}
