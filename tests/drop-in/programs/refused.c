/* Expects each call to fail and to write nothing. It is a program, or with PLUG_IN a library. */
#include "support.h"

int expect_refusals(void) {
  NppStreamContext context = {0};
  NppiSize roi = {8, 8};
  Size sizes[3] = {-1, -1, -1};
  for (int repeat = 0; repeat < 3; repeat++) {
    EXPECT(nppsNormInfGetBufferSize_32f_Ctx(8, sizes, context) == NPP_ERROR);
#ifndef SIGNALS_ONLY
    EXPECT(nppiMinMaxGetBufferHostSize_8u_C1R_Ctx(roi, sizes, context) == NPP_ERROR);
#endif
    EXPECT(nppsMalloc_8u(roi.width) == NULL);
  }
  EXPECT(sizes[0] == (Size)-1 && sizes[1] == (Size)-1);
  return 0;
}

#ifndef PLUG_IN
int main(void) { return expect_refusals(); }
#endif
