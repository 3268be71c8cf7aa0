/* Chooses which of NPP's binary interfaces the other headers describe.
 *
 * RNPP_ABI must match the library that the program links. pkg-config and CMake set it.
 *
 *   ABI       cuda-10.1  cuda-11.0  cuda-12.0  cuda-12.4  cuda-13.0  cuda-13.4
 *   RNPP_ABI  10010      11000      12000      12040      13000      13040
 */
#ifndef RNPP_RNPP_ABI_H
#define RNPP_RNPP_ABI_H

#ifndef RNPP_ABI
#error "Define RNPP_ABI as the ABI that you link: rnpp_abi.h has the values, and pkg-config and CMake set it"
#elif RNPP_ABI == 10010
#define NPP_VER_MINOR 1
#define NPP_VER_PATCH 0
#elif RNPP_ABI == 11000
#define NPP_VER_MINOR 0
#define NPP_VER_PATCH 0
#elif RNPP_ABI == 12000
#define NPP_VER_MINOR 0
#define NPP_VER_PATCH 0
#elif RNPP_ABI == 12040
#define NPP_VER_MINOR 2
#define NPP_VER_PATCH 5
#elif RNPP_ABI == 13000
#define NPP_VER_MINOR 0
#define NPP_VER_PATCH 0
#elif RNPP_ABI == 13040
#define NPP_VER_MINOR 2
#define NPP_VER_PATCH 0
#else
#error "RNPP_ABI must be 10010, 11000, 12000, 12040, 13000 or 13040"
#endif

/* The version is that of the first NPP release with this ABI. */
#define NPP_VER_MAJOR (RNPP_ABI / 1000)
#define NPP_VER_BUILD 0
#define NPP_VERSION_MAJOR NPP_VER_MAJOR
#define NPP_VERSION_MINOR NPP_VER_MINOR
#define NPP_VERSION_PATCH NPP_VER_PATCH
#define NPP_VERSION_BUILD NPP_VER_BUILD
#define NPP_VERSION (1000 * NPP_VER_MAJOR + 100 * NPP_VER_MINOR + NPP_VER_PATCH)

/* Tells the library what the program was compiled for, so that one of another ABI refuses. */
#ifdef _MSC_VER
#pragma section(".rnpp", read)
#pragma comment(linker, "/include:rnppProgramAbi")
#define RNPP_MARK __declspec(allocate(".rnpp")) __declspec(selectany)
#elif defined(_WIN32)
#define RNPP_MARK __attribute__((section(".rnpp"), selectany, used))
#else
#define RNPP_MARK __attribute__((weak, visibility("default")))
#endif
#ifdef __cplusplus
extern "C"
#endif
    RNPP_MARK const int rnppProgramAbi = RNPP_ABI;
#undef RNPP_MARK

#if RNPP_ABI < 12040
#define RNPP_INT_LENGTHS
#endif

#if RNPP_ABI >= 13040
#define RNPP_RENUMBERED_STATUSES
#endif

#if RNPP_ABI >= 12000
#define RNPP_COMPLEX_ALIGN(bytes)
#elif defined(_MSC_VER)
#define RNPP_COMPLEX_ALIGN(bytes) __declspec(align(bytes))
#else
#define RNPP_COMPLEX_ALIGN(bytes) __attribute__((aligned(bytes)))
#endif

#include <stddef.h>
#include <stdlib.h>

/* Programs count on NPP's headers to bring in the CUDA runtime's. rnpp needs only one type. */
#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#else
typedef struct CUstream_st* cudaStream_t;
#endif

#endif /* RNPP_RNPP_ABI_H */
