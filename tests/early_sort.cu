// Sorts the output of an NPP call with CUB, 100 times, and fails if any round sorted stale data.
// Built for an architecture before sm_90 and run on a later one, CUB's merge sort asks to start
// before the kernel ahead of it ends, and never waits for that kernel.

#include <npp.h>

#include <algorithm>
#include <cstdio>
#include <cub/device/device_merge_sort.cuh>
#include <vector>

struct Less {
  __device__ bool operator()(int a, int b) const { return a < b; }
};

template <class T>
static T* zeros(size_t count) {
  T* memory = nullptr;
  if (cudaMalloc(&memory, count * sizeof(T)) || cudaMemset(memory, 0, count * sizeof(T))) exit(2);
  return memory;
}

int main() {
  constexpr int KEYS = 1 << 16, LONG = 1 << 26, ROUNDS = 100;
  int *source = zeros<int>(KEYS), *keys = zeros<int>(KEYS);
  float* busy = zeros<float>(LONG);
  size_t bytes = 0;
  cub::DeviceMergeSort::SortKeys(nullptr, bytes, keys, KEYS, Less());
  char* scratch = zeros<char>(bytes);
  std::vector<int> seen(KEYS);
  for (int i = 0; i < KEYS; ++i) seen[i] = KEYS - 1 - i;
  cudaMemcpy(source, seen.data(), KEYS * sizeof(int), cudaMemcpyDefault);

  NppStreamContext context{};
  cudaStreamCreate(&context.hStream);
  int stale = 0;
  for (int round = 1; round <= ROUNDS; ++round) {
    if (nppsAddC_32f_I_Ctx(1, busy, LONG, context) ||
        nppsAddC_32s_Sfs_Ctx(source, round, keys, KEYS, 0, context) ||
        cub::DeviceMergeSort::SortKeys(scratch, bytes, keys, KEYS, Less(), context.hStream) ||
        cudaMemcpy(seen.data(), keys, KEYS * sizeof(int), cudaMemcpyDefault)) {
      return 2;
    }
    int right = round;
    stale += !std::all_of(seen.begin(), seen.end(), [&](int key) { return key == right++; });
  }
  printf("%d of %d rounds sorted stale data\n", stale, ROUNDS);
  return stale != 0;
}
