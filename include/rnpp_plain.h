/* Gives a program that uses NVIDIA's CUDA 13 headers the plain API back: the functions without
 * _Ctx, and nppSetStream. Include it as <rnpp/rnpp_plain.h>, so that <npp.h> stays NVIDIA's.
 *
 * With older headers, and with rnpp's, it adds nothing: they declare these functions already.
 */
#ifndef RNPP_RNPP_PLAIN_H
#define RNPP_RNPP_PLAIN_H

#include <npp.h>

#if !defined(RNPP_NPP_H) && NPP_VER_MAJOR >= 13
typedef size_t RnppSize;
/* NPP 13.0 still declares some of them, with arrays where these have pointers. */
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#if defined(__clang__) ? __clang_major__ >= 15 : __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Warray-parameter"
#endif
#include "rnpp_plain_functions.h"
#pragma GCC diagnostic pop
#else
#include "rnpp_plain_functions.h"
#endif
#endif

#endif /* RNPP_RNPP_PLAIN_H */
