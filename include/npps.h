/* The signal functions. */
#ifndef RNPP_NPPS_H
#define RNPP_NPPS_H

#include "npps_statistics_functions.h"
#include "npps_support_functions.h"

#endif /* RNPP_NPPS_H */
