/* Stands in for NVIDIA's libnpps_static.a, which the wheels lack. It has what shows that archive in
 * a stripped program: a section of kernels, and the name of the type that NPP throws. With THROWER
 * it is a CUDA program's own file, which has both as well. */
#include <npp.h>

__attribute__((used, section(".nv_fatbin"))) static const char kernels[] = "kernels";
__attribute__((used)) static const char thrown_type[] = "9NppStatus";

#ifndef THROWER
__attribute__((visibility("hidden"))) NppStatus stand_in(
    int length, int* size, NppStreamContext context) __asm__("nppsNormInfGetBufferSize_32f_Ctx");

NppStatus stand_in(int length, int* size, NppStreamContext context) {
  (void)context;
  *size = length;
  return NPP_SUCCESS;
}
#endif
