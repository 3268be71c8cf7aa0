/* Uses the functions without _Ctx, on the stream of nppSetStream, with memory from nppsMalloc. */
#include "support.h"

int main(void) {
  use_gpu();
  NppStreamContext own = new_stream();
  EXPECT(nppSetStream(own.hStream) == NPP_SUCCESS);
  struct {
    RnppSize bytes;
    int guard;
  } size = {0, 7};
  EXPECT(nppsSumGetBufferSize_32f(1000, &size.bytes) == NPP_SUCCESS && size.guard == 7);
  Npp8u* scratch = nppsMalloc_8u(size.bytes);
  Npp32f* signal = nppsMalloc_32f(1001);
  EXPECT(nppsSet_32f(1, signal, 1000) == NPP_SUCCESS);
  for (int call = 0; call < 3; call++) EXPECT(nppsAddC_32f_I(2, signal, 1000) == NPP_SUCCESS);
  EXPECT(nppsSum_32f(signal, 1000, signal + 1000, scratch) == NPP_SUCCESS);
  EXPECT(GET(signal + 1000, own) == 7000);
#ifdef STAND_IN
  /* The stream that is being captured. */
  nppSetStream((cudaStream_t)0x1000);
  EXPECT(nppsZero_32f(signal, 1000) == NPP_SUCCESS);
#endif
  nppsFree(signal);
  nppsFree(scratch);
  return 0;
}
