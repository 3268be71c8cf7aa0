/* The functions that NPP lacks. They take NPP's types, from NVIDIA's headers or rnpp's, so they
 * are declared if npp.h came before rnpp.h, or if RNPP_ABI is set. */
#ifndef RNPP_RNPP_SIGNALS_H
#define RNPP_RNPP_SIGNALS_H

#include <stddef.h>

#if !defined(NPP_VER_MAJOR) && defined(RNPP_ABI) && __has_include(<npp.h>)
#include <npp.h>
#endif

#ifdef NPP_VER_MAJOR
#ifndef RNPP_NPPDEFS_H
#if 1000 * NPP_VER_MAJOR + 100 * NPP_VER_MINOR + NPP_VER_PATCH < 12205
typedef int RnppSize;
#else
typedef size_t RnppSize;
#endif
#endif
/* NVIDIA's older headers may lack NppiPoint32f and NppiImageDescriptor. */
#if defined(RNPP_NPPDEFS_H) || 10 * NPP_VER_MAJOR + NPP_VER_MINOR >= 117
#include "rnpp_image_functions.h"
#endif
#include "rnpp_signal_functions.h"
#endif

#endif /* RNPP_RNPP_SIGNALS_H */
