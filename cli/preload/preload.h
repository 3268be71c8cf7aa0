/* librnpp_run.so, which `rnpp run` preloads before rnpp's libraries. It sends lookups in NVIDIA's
 * libraries to rnpp, and names the NPP code in the process that rnpp cannot replace.
 *
 * It is not an LD_AUDIT library: under one, glibc fails to start programs whose libraries have much
 * thread-local data, such as ThreadSanitizer's. It may be called from inside malloc, so it never
 * allocates. It is compiled with ABI, the name, and MAJOR, the soname's version. */
#pragma once
#include <link.h>

/* The N of a loaded library whose soname is libnpps.so.N or libnppist.so.N, and otherwise 0. */
int replaced_version(ElfW(Addr) base, const ElfW(Dyn) * dynamic);

/* What a file's contents show it to hold. */
enum holding { HOLDS_NO_NPP, HOLDS_RNPP, HOLDS_NVIDIAS_NPP };
enum holding holding_of(const char* path);

/* Says on stderr which of the files loaded since the last call keep NVIDIA's code in use. */
void report_new_files(void);
