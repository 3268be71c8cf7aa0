/* Uses rnpp's symbols beside those of NVIDIA's other libraries. With UNSERVED it also imports a
 * symbol that a stand-in for NVIDIA's libnpps has and rnpp never will. */
#include "support.h"

int nppsUnserved(void);

int main(void) {
  NppStreamContext context = {0};
  NppiSize roi = {8, 8};
  Size size = 0;
  EXPECT(nppsNormInfGetBufferSize_32f_Ctx(8, &size, context) == NPP_SUCCESS && size > 0);
  EXPECT(nppiAbs_16s_C1IR_Ctx(NULL, 16, roi, context) == NPP_NULL_POINTER_ERROR);
  EXPECT(nppGetLibVersion()->major == NPP_VER_MAJOR && nppGetLibVersion()->minor == NPP_VER_MINOR);
#ifdef UNSERVED
  EXPECT(nppsUnserved() == 42);
#endif
  return 0;
}
