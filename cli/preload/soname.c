/* Tells libnpps and libnppist by their sonames, whatever their files are called. */
#include <stdlib.h>
#include <string.h>

#include "preload.h"

static const char* soname_of(ElfW(Addr) base, const ElfW(Dyn) * dynamic) {
  ElfW(Addr) strings = 0;
  const ElfW(Dyn)* soname = NULL;
  for (; dynamic && dynamic->d_tag != DT_NULL; dynamic++) {
    if (dynamic->d_tag == DT_STRTAB) strings = dynamic->d_un.d_ptr;
    if (dynamic->d_tag == DT_SONAME) soname = dynamic;
  }
  /* The loader does not relocate a read-only dynamic section, such as the vDSO's. */
  if (strings < base) strings += base;
  return soname ? (const char*)strings + soname->d_un.d_val : "";
}

/* A copy in a Python wheel has a hash in its soname: libnpps-0a1b2c3d.so.12.3.1.54. */
static int is_called(const char* soname, const char* library) {
  size_t length = strcspn(soname, ".-");
  return length == strlen(library) && strncmp(soname, library, length) == 0;
}

int replaced_version(ElfW(Addr) base, const ElfW(Dyn) * dynamic) {
  const char* soname = soname_of(base, dynamic);
  if (!is_called(soname, "libnpps") && !is_called(soname, "libnppist")) return 0;
  const char* suffix = strstr(soname, ".so.");
  return suffix ? atoi(suffix + strlen(".so.")) : 0;
}
