/* The inspection with NPP's functions. It knows nothing of rnpp. */
#include "inspect.h"

const float LEAST_SIMILARITY = 0.95f;

/* These are in device memory. */
static Npp8u* scratch;
static Npp32f* scores;
static Findings* found;

void allocate(void) {
  Bytes needs[4], most = 0;
  CHECK(nppiValidNormLevelGetBufferHostSize_8u32f_C1R_Ctx(search_area(), &needs[0], context));
  CHECK(nppiMaxIndxGetBufferHostSize_32f_C1R_Ctx((NppiSize){PLACES, PLACES}, &needs[1], context));
  CHECK(nppiMeanStdDevGetBufferHostSize_8u_C1R_Ctx(size_of(BOARD), &needs[2], context));
  CHECK(nppiSSIMGetBufferHostSize_8u_C1R_Ctx(size_of(BOARD), &needs[3], context));
  for (int i = 0; i < 4; i++) most = needs[i] > most ? needs[i] : most;
  CHECK(cudaMalloc((void**)&scratch, most));
  CHECK(cudaMalloc((void**)&scores, PLACES * PLACES * sizeof *scores));
  CHECK(cudaMalloc((void**)&found, sizeof *found));
}

Findings inspect(void) {
  Findings findings;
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
