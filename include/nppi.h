/* The image functions. */
#ifndef RNPP_NPPI_H
#define RNPP_NPPI_H

#include "nppi_linear_transforms.h"
#include "nppi_statistics_functions.h"
#include "nppi_support_functions.h"

#endif /* RNPP_NPPI_H */
