// CUB's scan, under the symbol of NPP's running sum.

#include <nppdefs.h>

#include <cub/device/device_scan.cuh>

extern "C" int nppsIntegral_32s_Ctx(const Npp32s* source, Npp32s* target, size_t length, Npp8u*,
                                    NppStreamContext context) {
  constexpr size_t STORAGE_BYTES = 16 << 20;
  static void* storage;
  if (!storage && cudaMalloc(&storage, STORAGE_BYTES) != cudaSuccess) return -1;
  size_t bytes = STORAGE_BYTES;
  return cub::DeviceScan::ExclusiveSum(storage, bytes, source, target, int(length),
                                       context.hStream);
}
