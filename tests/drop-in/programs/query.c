/* One call that needs no memory. It is a program, or with PLUG_IN a library. With IDLE it
 * leaves the call out, since NVIDIA's would need a GPU. */
#include "support.h"

int query(void) {
#ifdef IDLE
  return 0;
#endif
  Size size = 0;
  EXPECT(nppsNormInfGetBufferSize_32f_Ctx(8, &size, (NppStreamContext){0}) == NPP_SUCCESS);
  return size > 0 ? 0 : 1;
}

#ifndef PLUG_IN
int main(void) { return query(); }
#endif
