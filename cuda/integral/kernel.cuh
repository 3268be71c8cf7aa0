// Integral images, in two passes: columns.cuh and then bands.cuh, or for a wide, flat image
// rows.cuh and then strips.cuh.
#pragma once

#include "integral/bands.cuh"
#include "integral/columns.cuh"
#include "integral/rows.cuh"
#include "integral/strips.cuh"

template <class Pass>
DEVICE void integrate(const IntegralParams& params) {
  __shared__ uint4 space[Pass::SHARED_BYTES / sizeof(uint4)];
  const Table& table = params.tables[blockIdx.x & params.has_squares];
  const auto run = [&](auto summing) {
    Pass::template run<decltype(summing)>(params, table, blockIdx.x >> params.has_squares, space);
  };
  switch (table.integrand) {
    case Integrand::Sums32s:
      return run(Summing<Npp32s, uint32_t, false>{});
    case Integrand::Sums32f:
      // The sum of up to 2^24 pixels fits in 32 bits.
      if (uint64_t(params.source.width) * params.source.height <= 1 << 24)
        return run(Summing<Npp32f, uint32_t, false>{});
      return run(Summing<Npp32f, uint64_t, false>{});
    case Integrand::Squares32s:
      return run(Summing<Npp32s, uint32_t, true>{});
    case Integrand::Squares64f:
      return run(Summing<Npp64f, uint64_t, true>{});
  }
}

#define RNPP_INTEGRAL_KERNEL(name, Pass)                         \
  extern "C" __global__ void __launch_bounds__(Pass::THREADS, 2) \
      name(const __grid_constant__ IntegralParams params) {      \
    integrate<Pass>(params);                                     \
  }
