/* Calls a function of each traversal, on each kind of stream, against the stand-in driver. A call
 * that fails is printed and, once the driver is mended, made again. */
#include <dlfcn.h>
#include <npp.h>
#include <rnpp.h>
#include <stdio.h>

enum { SIDE = 256, PIXELS = SIDE * SIDE, KINDS = 9 };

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
    default:
      out = nppsMalloc_8u(9);
      nppsFree(out);
      return out ? NPP_SUCCESS : NPP_CUDA_KERNEL_EXECUTION_ERROR;
  }
}

int main(void) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  void (*mend)(void) = dlsym(driver, "stand_in_mend");
  int (*pushed_contexts)(void) = dlsym(driver, "stand_in_pushed_contexts");
  /* The null stream, one that is being captured, and one of another context. */
  for (size_t stream = 0; stream <= 0x2000; stream += 0x1000) {
    for (int kind = 0; kind < KINDS; ++kind) {
      const NppStreamContext context = {.hStream = (cudaStream_t)stream};
      const int status = call(kind, context);
      if (pushed_contexts() != 0) puts("a context stayed pushed");
      if (status == NPP_SUCCESS) continue;
      mend();
      const int again = call(kind, context);
      printf("%d, then %d\n", status, again);
      if (again != NPP_SUCCESS) return 0;
    }
  }
  puts(rnppGetBackendName());
}
