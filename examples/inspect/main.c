/* Inspects circuit boards. In each frame it finds the board by its mark, measures the place of each
 * chip, and compares the whole board with the reference.
 *
 *   inspect [FRAMES]
 */
#include <math.h>
#include <time.h>

#include "inspect.h"

Npp8u *reference, *frame;
NppStreamContext context;

static void describe_device(void) {
  int shared;
  CHECK(cudaDeviceGetAttribute(&context.nMultiProcessorCount, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaDeviceGetAttribute(&context.nMaxThreadsPerMultiProcessor,
                               cudaDevAttrMaxThreadsPerMultiProcessor, 0));
  CHECK(cudaDeviceGetAttribute(&context.nMaxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock, 0));
  CHECK(cudaDeviceGetAttribute(&context.nCudaDevAttrComputeCapabilityMajor,
                               cudaDevAttrComputeCapabilityMajor, 0));
  CHECK(cudaDeviceGetAttribute(&context.nCudaDevAttrComputeCapabilityMinor,
                               cudaDevAttrComputeCapabilityMinor, 0));
  CHECK(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlock, 0));
  context.nSharedMemPerBlock = shared;
}

static Findings examine(const unsigned char* pixels) {
  CHECK(cudaMemcpy(frame, pixels, WIDTH * HEIGHT, cudaMemcpyHostToDevice));
  return inspect();
}

/* Prints what is wrong with a board, and returns whether anything is. */
static int reject(int number, Findings board, Findings good) {
  if (board.match < 0.9f) return printf("board %d: not found\n", number), 1;
  for (int i = 0; i < CHIP_COUNT; i++) {
    if (fabs(board.mean[i] - good.mean[i]) > 10 || board.deviation[i] > 2 * good.deviation[i]) {
      printf("board %d: chip %d is missing (SSIM %.3f)\n", number, i + 1, board.similarity);
      return 1;
    }
  }
  if (board.similarity >= LEAST_SIMILARITY) return 0;
  return printf("board %d: SSIM %.3f\n", number, board.similarity), 1;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int count, char** arguments) {
  static unsigned char pixels[WIDTH * HEIGHT];
  int frames = count == 1 ? 100 : atoi(arguments[1]), rejected = 0;
  if (count > 2 || frames < 1) return fprintf(stderr, "usage: inspect [FRAMES]\n"), 2;
  describe_device();
  CHECK(cudaMalloc((void**)&reference, sizeof pixels));
  CHECK(cudaMalloc((void**)&frame, sizeof pixels));
  allocate();
  take_frame(0, pixels);
  CHECK(cudaMemcpy(reference, pixels, sizeof pixels, cudaMemcpyHostToDevice));
  Findings good = examine(pixels);

  double spent = 0;
  for (int number = 1; number <= frames; number++) {
    take_frame(number, pixels);
    double start = seconds();
    Findings board = examine(pixels);
    spent += seconds() - start;
    rejected += reject(number, board, good);
  }
  printf("%d of %d boards rejected, at %.2f ms a board\n", rejected, frames, 1e3 * spent / frames);
  return 0;
}
