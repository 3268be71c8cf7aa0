/* Calls a function of each traversal. */
#include <npp.h>

enum { SIDE = 256, PIXELS = SIDE * SIDE, KINDS = 10 };

/* All zeros. Only the host backend reads them. */
static _Alignas(16) Npp8u source[4 * PIXELS], output[8 * PIXELS], scratch[1 << 20];

static int call(int kind, NppStreamContext context) {
  const NppiSize roi = {SIDE, SIDE};
  const NppiPoint32f centre = {9, 9};
  const void* in = source;
  void* out = output;
  switch (kind) {
    case 0:
      return nppsNorm_Inf_32f_Ctx(in, PIXELS, out, scratch, context);
    case 1:
      return nppiHistogramEven_16u_C1R_Ctx(in, 2 * SIDE, roi, out, 65537, 0, 65536, scratch,
                                           context);
    case 2:
      return nppiIntegral_8u32s_C1R_Ctx(in, SIDE, out, 4 * SIDE + 4, roi, 0, context);
    case 3:
      return nppiCircularRadialProfile_32f_C1R_Ctx(in, 4 * SIDE, roi, centre, out, 9, context);
    case 4:
      return nppiSSIM_8u_C1R_Ctx(in, SIDE, in, SIDE, roi, out, scratch, context);
    case 5:
      return nppiCrossCorrValid_32f_C1R_Ctx(in, 4 * SIDE, roi, in, 12, (NppiSize){3, 3}, out,
                                            4 * SIDE, context);
    case 6:
      return nppsAdd_32f_Ctx(in, in, out, PIXELS, context);
    case 7:
      return nppsIntegral_32s_Ctx(in, out, PIXELS, scratch, context);
    case 8:
      return nppiSum_8u_C3R_Ctx(in, 3 * SIDE, roi, scratch, out, context);
    default:
      out = nppsMalloc_8u(9);
      nppsFree(out);
      return out ? NPP_SUCCESS : NPP_CUDA_KERNEL_EXECUTION_ERROR;
  }
}
