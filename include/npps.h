/* The signal functions. */
#ifndef RNPP_NPPS_H
#define RNPP_NPPS_H

#include "npps_arithmetic_and_logical_operations.h"
#include "npps_conversion_functions.h"
#include "npps_filtering_functions.h"
#include "npps_initialization.h"
#include "npps_statistics_functions.h"
#include "npps_support_functions.h"

#endif /* RNPP_NPPS_H */
