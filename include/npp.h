/* Everything that rnpp serves of NPP. */
#ifndef RNPP_NPP_H
#define RNPP_NPP_H

#include "nppcore.h"
#include "nppdefs.h"
#include "nppi.h"
#include "npps.h"

#endif /* RNPP_NPP_H */
