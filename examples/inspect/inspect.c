/* Inspects circuit boards. In each frame it finds the board by its mark, measures the place of each
 * chip, and compares the whole board with the reference. It knows nothing of rnpp.
 *
 *   inspect [FRAMES]
 */
#include <cuda_runtime_api.h>
#include <math.h>
#include <npp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "camera.h"

#if NPP_VERSION >= 12205
typedef size_t Bytes;
#else
typedef int Bytes;
#endif

#define CHECK(call)                                                \
  do {                                                             \
    int status = (call);                                           \
    if (status != 0) {                                             \
      fprintf(stderr, "inspect: %s returned %d\n", #call, status); \
      exit(1);                                                     \
    }                                                              \
  } while (0)

/* There is one score for each place that the mark may have. */
enum { PLACES = 2 * PLAY + 1 };

typedef struct {
  float match, similarity;
  int x, y;
  double mean[CHIP_COUNT], deviation[CHIP_COUNT];
} Findings;

static NppStreamContext context;

/* These are in device memory. */
static Npp8u *reference, *frame, *scratch;
static Npp32f* scores;
static Findings* found;

static NppiSize size_of(Box box) { return (NppiSize){box.width, box.height}; }

static NppiSize search_area(void) {
  return (NppiSize){MARK.width + PLACES - 1, MARK.height + PLACES - 1};
}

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

static void allocate(void) {
  Bytes needs[4], most = 0;
  CHECK(nppiValidNormLevelGetBufferHostSize_8u32f_C1R_Ctx(search_area(), &needs[0], context));
  CHECK(nppiMaxIndxGetBufferHostSize_32f_C1R_Ctx((NppiSize){PLACES, PLACES}, &needs[1], context));
  CHECK(nppiMeanStdDevGetBufferHostSize_8u_C1R_Ctx(size_of(BOARD), &needs[2], context));
  CHECK(nppiSSIMGetBufferHostSize_8u_C1R_Ctx(size_of(BOARD), &needs[3], context));
  for (int i = 0; i < 4; i++) most = needs[i] > most ? needs[i] : most;
  CHECK(cudaMalloc((void**)&scratch, most));
  CHECK(cudaMalloc((void**)&reference, WIDTH * HEIGHT));
  CHECK(cudaMalloc((void**)&frame, WIDTH * HEIGHT));
  CHECK(cudaMalloc((void**)&scores, PLACES * PLACES * sizeof *scores));
  CHECK(cudaMalloc((void**)&found, sizeof *found));
}

static Findings inspect(const unsigned char* pixels) {
  Findings findings;
  CHECK(cudaMemcpy(frame, pixels, WIDTH * HEIGHT, cudaMemcpyHostToDevice));

  int nominal = BOARD.y * WIDTH + BOARD.x, mark = nominal + MARK.y * WIDTH + MARK.x;
  int step = PLACES * sizeof *scores;
  CHECK(nppiCrossCorrValid_NormLevel_8u32f_C1R_Ctx(frame + mark - PLAY * WIDTH - PLAY, WIDTH,
                                                   search_area(), reference + mark, WIDTH,
                                                   size_of(MARK), scores, step, scratch, context));
  CHECK(nppiMaxIndx_32f_C1R_Ctx(scores, step, (NppiSize){PLACES, PLACES}, scratch, &found->match,
                                &found->x, &found->y, context));
  CHECK(cudaMemcpy(&findings, found, sizeof findings, cudaMemcpyDeviceToHost));

  const Npp8u* board = frame + nominal + (findings.y - PLAY) * WIDTH + (findings.x - PLAY);
  for (int i = 0; i < CHIP_COUNT; i++) {
    CHECK(nppiMean_StdDev_8u_C1R_Ctx(board + CHIPS[i].y * WIDTH + CHIPS[i].x, WIDTH,
                                     size_of(CHIPS[i]), scratch, &found->mean[i],
                                     &found->deviation[i], context));
  }
  CHECK(nppiSSIM_8u_C1R_Ctx(board, WIDTH, reference + nominal, WIDTH, size_of(BOARD),
                            &found->similarity, scratch, context));
  CHECK(cudaMemcpy(&findings, found, sizeof findings, cudaMemcpyDeviceToHost));
  return findings;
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
  if (board.similarity < 0.95f) return printf("board %d: SSIM %.3f\n", number, board.similarity), 1;
  return 0;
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
  allocate();
  take_frame(0, pixels);
  CHECK(cudaMemcpy(reference, pixels, sizeof pixels, cudaMemcpyHostToDevice));
  Findings good = inspect(pixels);

  double spent = 0;
  for (int number = 1; number <= frames; number++) {
    take_frame(number, pixels);
    double start = seconds();
    Findings board = inspect(pixels);
    spent += seconds() - start;
    rejected += reject(number, board, good);
  }
  printf("%d of %d boards rejected, at %.2f ms a board\n", rejected, frames, 1e3 * spent / frames);
  return 0;
}
