/* Uses libnppc and libnppisu, and prints what they answer, for rnpp's to be held against NVIDIA's.
 * With an argument it also expects the calls that NVIDIA's cannot survive to be refused. */
#include <pthread.h>

#include "support.h"

#define ALLOCATE(suffix, pixel_bytes, width, height)                                   \
  {                                                                                    \
    int step = -1;                                                                     \
    void* image = nppiMalloc_##suffix(width, height, &step);                           \
    EXPECT(image && ((size_t)image | step) % 512 == 0 && step >= width * pixel_bytes); \
    nppiFree(image);                                                                   \
  }

static void images(void) {
  ALLOCATE(8u_C1, 1, 1, 1);
  ALLOCATE(8u_C1, 1, 512, 3);
  ALLOCATE(8u_C3, 3, 171, 9);
  ALLOCATE(16s_C2, 4, 129, 2);
  ALLOCATE(16sc_C3, 12, 640, 480);
  ALLOCATE(32fc_C4, 32, 1921, 5);
  int step = 0;
  const NppiSize bad[] = {{0, 4}, {4, 0}, {-1, 4}, {4, -1}, {1 << 30, 1 << 30}};
  for (int i = 0; i < 5; i++) EXPECT(!nppiMalloc_8u_C1(bad[i].width, bad[i].height, &step));
  nppiFree(NULL);

  /* Rows lie a step apart, in memory that libnppist can read. */
  NppiSize roi = {3, 2};
  Npp8u rows[2][3] = {{5, 9, 6}, {4, 7, 8}}, range[2] = {0};
  Npp8u *image = nppiMalloc_8u_C1(3, 2, &step), *out = on_backend(range, 2);
  for (int y = 0; y < 2; y++) transfer(image + y * step, rows[y], 3);
  Size bytes = 0;
  EXPECT(nppiMinMaxGetBufferHostSize_8u_C1R(roi, &bytes) == NPP_SUCCESS);
  EXPECT(nppiMinMax_8u_C1R(image, step, roi, out, out + 1, nppsMalloc_8u(bytes)) == NPP_SUCCESS);
  transfer(range, out, 2);
  EXPECT(range[0] == 4 && range[1] == 9);
}

static void device(void) {
  int per_sm = 0, per_block = 0, sms = 0;
  EXPECT(nppGetGpuDeviceProperties(&per_sm, &per_block, &sms) == 0 && sms > 0);
  EXPECT(per_sm == nppGetMaxThreadsPerSM() && per_block == nppGetMaxThreadsPerBlock());
  EXPECT(sms == nppGetGpuNumSMs());
  printf("%s: %d SMs, %d and %d threads\n", nppGetGpuName(), sms, per_sm, per_block);
}

static void* get_stream(void* unused) { return (void)unused, nppGetStream(); }

static void streams(void) {
  cudaStream_t per_thread = (cudaStream_t)2;
  EXPECT(nppGetStream() == NULL);
  EXPECT(nppSetStream(per_thread) == NPP_SUCCESS && nppGetStream() == per_thread);
  NppStreamContext c;
  EXPECT(nppGetStreamContext(&c) == NPP_SUCCESS && c.hStream == per_thread);
  printf("context: device %d, %d SMs, %d and %d threads, %zu bytes, sm_%d%d, flags %u\n",
         c.nCudaDeviceId, c.nMultiProcessorCount, c.nMaxThreadsPerMultiProcessor,
         c.nMaxThreadsPerBlock, c.nSharedMemPerBlock, c.nCudaDevAttrComputeCapabilityMajor,
         c.nCudaDevAttrComputeCapabilityMinor, c.nStreamFlags);
  printf("stream: %u SMs, %u threads\n", nppGetStreamNumSMs(), nppGetStreamMaxThreadsPerSM());
  EXPECT(nppGetStreamContext(NULL) == NPP_INVALID_HOST_POINTER_ERROR);

  pthread_t thread;
  void* seen;
  EXPECT(!pthread_create(&thread, NULL, get_stream, NULL) && !pthread_join(thread, &seen));
  EXPECT(seen == NULL);
  EXPECT(nppSetStream(NULL) == NPP_SUCCESS && nppGetStream() == NULL);
}

static void refusals(void) {
  int step = -1, number = -1;
  EXPECT(!nppiMalloc_8u_C1(4, 4, NULL));
  EXPECT(!nppiMalloc_32fc_C4(NPP_MAX_32S, 1, &step) && step == -1);
  EXPECT(nppGetGpuDeviceProperties(&number, &number, NULL) == -1 && number == -1);
  const NppLibraryVersion* version = nppGetLibVersion();
  EXPECT(version->major * 1000 + version->minor * 100 + version->build == NPP_VERSION);
}

int main(int count, char** arguments) {
  (void)arguments;
  images();
  device();
  streams();
  if (count > 1) refusals();
  return 0;
}
