/* The range of each element type, under NPP's names. */
#ifndef RNPP_RNPP_LIMITS_H
#define RNPP_RNPP_LIMITS_H

#include <float.h>
#include <limits.h>

#define NPP_MIN_8U 0
#define NPP_MIN_16U 0
#define NPP_MIN_32U 0
#define NPP_MIN_64U 0
#define NPP_MIN_8S SCHAR_MIN
#define NPP_MIN_16S SHRT_MIN
#define NPP_MIN_32S INT_MIN
#define NPP_MIN_64S LLONG_MIN

#define NPP_MAX_8U UCHAR_MAX
#define NPP_MAX_16U USHRT_MAX
#define NPP_MAX_32U UINT_MAX
#define NPP_MAX_64U ULLONG_MAX
#define NPP_MAX_8S SCHAR_MAX
#define NPP_MAX_16S SHRT_MAX
#define NPP_MAX_32S INT_MAX
#define NPP_MAX_64S LLONG_MAX

/* The least normal magnitude, and the greatest finite one. */
#define NPP_MINABS_32F FLT_MIN
#define NPP_MINABS_64F DBL_MIN
#define NPP_MAXABS_32F FLT_MAX
#define NPP_MAXABS_64F DBL_MAX

#endif /* RNPP_RNPP_LIMITS_H */
