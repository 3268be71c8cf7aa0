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
#define RNPP_ABI 13000
#endif

#if RNPP_ABI != 10010 && RNPP_ABI != 11000 && RNPP_ABI != 12000 && RNPP_ABI != 12040 && \
    RNPP_ABI != 13000 && RNPP_ABI != 13040
#error "RNPP_ABI must be 10010, 11000, 12000, 12040, 13000 or 13040"
#endif

#if RNPP_ABI < 12040
#define RNPP_INT_LENGTHS
#endif

#if RNPP_ABI >= 13040
#define RNPP_RENUMBERED_STATUSES
#endif

#if RNPP_ABI < 12000
#define RNPP_COMPLEX_ALIGN(bytes) __attribute__((aligned(bytes)))
#else
#define RNPP_COMPLEX_ALIGN(bytes)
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
