// Integral images, in two kernels: columns.cuh and bands.cuh.
#pragma once

#include "integral/bands.cuh"
#include "integral/columns.cuh"

template <class Pass>
DEVICE void integrate(const IntegralParams& params) {
  __shared__ uint4 space[Pass::SHARED_BYTES / sizeof(uint4)];
  const Table& table = params.tables[blockIdx.x % params.table_count];
  const auto run = [&](auto summing) {
    Pass::template run<decltype(summing)>(params, table, blockIdx.x / params.table_count, space);
  };
  switch (table.integrand) {
    case Integrand::Sums32s:
      return run(Summing<Npp32s, false>{});
    case Integrand::Sums32f:
      return run(Summing<Npp32f, false>{});
    case Integrand::Squares32s:
      return run(Summing<Npp32s, true>{});
    case Integrand::Squares64f:
      return run(Summing<Npp64f, true>{});
  }
}

#define RNPP_INTEGRAL_KERNEL(name, Pass)                            \
  extern "C" __global__ void __launch_bounds__(INTEGRAL_THREADS, 2) \
      name(const __grid_constant__ IntegralParams params) {         \
    integrate<Pass>(params);                                        \
  }
