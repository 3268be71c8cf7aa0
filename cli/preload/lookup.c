/* dlsym. A program may open NVIDIA's library under any path, but it must then ask for each
 * function. What rnpp lacks, and what the handle gives from libnppc, stay NVIDIA's. */
#include <dlfcn.h>
#include <string.h>

#include "preload.h"

#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

typedef void* Lookup(void* handle, const char* name);

/* Sanitizers call dlsym before any constructor has run, so both are found at their first use. */
static Lookup* glibcs_dlsym(void) {
  static Lookup* _Atomic found;
  if (!found) found = (Lookup*)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
  return found;
}

/* A library that the user preloads may interpose dlsym too. */
static Lookup* next_dlsym(void) {
  static Lookup* _Atomic found;
  if (!found) found = (Lookup*)glibcs_dlsym()(RTLD_NEXT, "dlsym");
  return found;
}

/* The library that answers for `name`. For rnpp's own extensions, it is the one that was opened. */
static struct link_map* library_behind(void* handle, const char* name) {
  struct link_map* library = NULL;
  Dl_info info;
  if (name[0] == 'r') return dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0 ? library : NULL;
  void* address = glibcs_dlsym()(handle, name);
  return address && dladdr1(address, &info, (void**)&library, RTLD_DL_LINKMAP) ? library : NULL;
}

/* rnpp's function, if `handle` would give that of NVIDIA's libnpps or libnppist. It is not inlined,
 * since the addresses of its locals would keep dlsym from ending in a tail call. */
__attribute__((noinline)) static void* replacement(void* handle, const char* name) {
  if (strncmp(name, "npp", 3) != 0 && strncmp(name, "rnpp", 4) != 0) return NULL;
  if (glibcs_dlsym()(handle, "rnppGetAbiName")) return NULL;
  struct link_map* library = library_behind(handle, name);
  if (!library || replaced_version(library->l_addr, library->l_ld) != MAJOR) return NULL;
  /* rnpp's libraries come right after this one. */
  return glibcs_dlsym()(RTLD_NEXT, name);
}

__attribute__((visibility("default"))) void* dlsym(void* handle, const char* name) {
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT) {
    report_new_files();
    void* ours = replacement(handle, name);
    if (ours) return ours;
  }
  /* This must be a tail call: glibc takes the meaning of those two handles from its caller. */
  return next_dlsym()(handle, name);
}

/* AddressSanitizer stops a program in which any library is loaded before its own, for fear of
 * another malloc. rnpp's have none. This holds where a script has overwritten ASAN_OPTIONS. */
__attribute__((visibility("default"))) const char* __asan_default_options(void) {
  return "verify_asan_link_order=0";
}
