/* The inspection with rnpp's own functions: one call finds the mark, one measures all chips, and
 * one gives the standard SSIM. */
#include "../inspect.h"

#include <rnpp/rnpp.h>

const float LEAST_SIMILARITY = 0.89f;

typedef struct {
  RnppiMatch mark;
  RnppiStatistics chips[CHIP_COUNT];
  Npp32f similarity;
} Results;

/* These are in device memory. */
static Npp8u* scratch;
static NppiRect* chips;
static Results* found;

void allocate(void) {
  Bytes needs[3], most = 0;
  CHECK(rnppiFindTemplateGetBufferHostSize_Ctx(search_area(), size_of(MARK), &needs[0], context));
  CHECK(rnppiRegionStatisticsGetBufferHostSize_8u_C1R_Ctx(CHIP_COUNT, &needs[1], context));
  CHECK(rnppiSSIMGetBufferHostSize_8u_C1R_Ctx(size_of(BOARD), &needs[2], context));
  for (int i = 0; i < 3; i++) most = needs[i] > most ? needs[i] : most;
  CHECK(cudaMalloc((void**)&scratch, most));
  CHECK(cudaMalloc((void**)&found, sizeof *found));
  /* A Box has the layout of an NppiRect. */
  CHECK(cudaMalloc((void**)&chips, sizeof CHIPS));
  CHECK(cudaMemcpy(chips, CHIPS, sizeof CHIPS, cudaMemcpyHostToDevice));
}

Findings inspect(void) {
  Results results;
  int nominal = BOARD.y * WIDTH + BOARD.x, mark = nominal + MARK.y * WIDTH + MARK.x;
  CHECK(rnppiFindTemplate_NormLevel_8u_C1R_Ctx(
      frame + mark - PLAY * WIDTH - PLAY, WIDTH, search_area(), reference + mark, WIDTH,
      size_of(MARK), &found->mark, 1, 0, 0, scratch, context));
  CHECK(cudaMemcpy(&results.mark, &found->mark, sizeof results.mark, cudaMemcpyDeviceToHost));
  NppiPoint place = results.mark.oPlace;
  if (place.x < 0) return (Findings){.match = 0};

  const Npp8u* board = frame + nominal + (place.y - PLAY) * WIDTH + (place.x - PLAY);
  CHECK(rnppiRegionStatistics_8u_C1R_Ctx(board, WIDTH, NULL, 0, size_of(BOARD), chips, CHIP_COUNT,
                                         scratch, found->chips, context));
  CHECK(rnppiSSIM_8u_C1R_Ctx(board, WIDTH, reference + nominal, WIDTH, size_of(BOARD), 255,
                             &found->similarity, scratch, context));
  CHECK(cudaMemcpy(&results, found, sizeof results, cudaMemcpyDeviceToHost));

  Findings findings = {
      .match = results.mark.nScore, .similarity = results.similarity, .x = place.x, .y = place.y};
  for (int i = 0; i < CHIP_COUNT; i++) {
    findings.mean[i] = results.chips[i].nMean;
    findings.deviation[i] = results.chips[i].nStdDev;
  }
  return findings;
}
