/* Calls whose results and statuses are compared. Those that the mock can spoil print a result. */
#include "support.h"

static NppStreamContext ctx;

static float* ramp(long length) {
  float* values = malloc(length * sizeof *values);
  for (long i = 0; i < length; i++) values[i] = i % 1000;
  return upload(values, length * sizeof *values);
}

static Npp8u* pattern(long bytes, int stride) {
  Npp8u* pixels = malloc(bytes);
  for (long i = 0; i < bytes; i++) pixels[i] = i * stride % 251;
  return upload(pixels, bytes);
}

/* It prints the last element after five calls. */
static void in_place(long length) {
  float* signal = ramp(length);
  NppStatus status = NPP_SUCCESS;
  for (int call = 0; call < 5; call++) status = nppsAddC_32f_I_Ctx(2, signal, length, ctx);
  printf("%d %.9g\n", status, GET(signal + length - 1, ctx));
}

/* The catalog calls the destination an output, but here it is also both sources. */
static void aliased(long length) {
  float* signal = ramp(length);
  for (int call = 0; call < 4; call++)
    EXPECT(!nppsAdd_32f_Ctx(signal, signal, signal, length, ctx));
  EXPECT(GET(signal + 3, ctx) == 48);
}

static void exponential(long length) {
  float* results = allocate(length * sizeof *results);
  EXPECT(!nppsExp_32f_Ctx(allocate(length * sizeof *results), results, length, ctx));
}

/* The terms are a million times as large as their sum. */
static void cancelling(long length) {
  RnppSize bytes;
  EXPECT(!nppsSumGetBufferSize_32f_Ctx(length, &bytes, ctx));
  float *terms = upload((float[]){1 << 20, -(1 << 20), 1}, 3 * sizeof *terms), *sum = allocate(4);
  EXPECT(!nppsSum_32f_Ctx(terms, length, sum, allocate(bytes), ctx));
}

/* The source is bottom-up, and both images have padding. */
static void integral(long side) {
  int step = side + 5, words = side + 3;
  Npp32s* sums = allocate((side + 1) * words * sizeof *sums);
  Npp8u* last_row = pattern(side * step, 1) + (side - 1) * step;
  EXPECT(!nppiIntegral_8u32s_C1R_Ctx(last_row, -step, sums, words * 4, (NppiSize){side, side}, 0,
                                     ctx));
}

static void histogram(long side) {
  int levels[] = {3, 5, 9}, low[] = {0, 0, 0}, high[] = {256, 256, 256};
  Npp32s* counts[] = {allocate(8), allocate(16), allocate(32)};
  NppiSize roi = {side, side};
  RnppSize bytes;
  EXPECT(!nppiHistogramEvenGetBufferSize_8u_C3R_Ctx(roi, levels, &bytes, ctx));
  EXPECT(!nppiHistogramEven_8u_C3R_Ctx(pattern(3 * side * side, 7), 3 * side, roi, counts, levels,
                                       low, high, allocate(bytes), ctx));
  printf("%d\n", GET(counts[1] + 2, ctx));
}

static void batch(long side) {
  NppiSize roi = {side, side};
  NppiImageDescriptor first[3], second[3];
  NppiBufferDescriptor scratch[3];
  RnppSize bytes;
  EXPECT(!nppiMSEBatchGetBufferHostSize_8u_C1R_Ctx(roi, &bytes, ctx));
  for (int pair = 0; pair < 3; pair++) {
    first[pair] = (NppiImageDescriptor){pattern(side * side, 0), side, roi};
    second[pair] = (NppiImageDescriptor){pattern(side * side, pair), side, roi};
    scratch[pair] = (NppiBufferDescriptor){allocate(bytes), bytes};
  }
  float* errors = allocate(3 * sizeof *errors);
  EXPECT(!nppiMSEBatch_8u_C1R_Ctx(upload(first, sizeof first), upload(second, sizeof second), 3,
                                  roi, errors, upload(scratch, sizeof scratch), ctx));
  printf("%.9g\n", GET(errors + 2, ctx));
}

static void refused(long side) {
  Npp8u *image = pattern(side * side, 1), *scratch = allocate(1 << 20), *ends = allocate(2);
#define MIN_MAX(source, step, width, least, scratch) \
  nppiMinMax_8u_C1R_Ctx(source, step, (NppiSize){width, side}, least, ends + 1, scratch, ctx)
  EXPECT(MIN_MAX(NULL, side, side, ends, scratch) == NPP_NULL_POINTER_ERROR);
  EXPECT(MIN_MAX(image, side, side, NULL, scratch) == NPP_NULL_POINTER_ERROR);
  EXPECT(MIN_MAX(image, side, side, ends, NULL) == NPP_NULL_POINTER_ERROR);
  EXPECT(MIN_MAX(image, side - 1, side, ends, scratch) == NPP_STEP_ERROR);
  EXPECT(MIN_MAX(image, side, -1, ends, scratch) == NPP_SIZE_ERROR);
  EXPECT(MIN_MAX(image, side, 0, ends, scratch) == NPP_SUCCESS);
  /* No memory is there, but the step is refused before that matters. */
  EXPECT(MIN_MAX((Npp8u*)4096, 1, side, ends, scratch) == NPP_STEP_ERROR);
}

/* The examples that docs/differences.md has for a tie, and for the two headings that no case of the
 * conformance tests may reach on a GPU. */
static void documented(long unused) {
  (void)unused;
  Npp8u *scratch = allocate(1 << 20), *most = allocate(1), *tied = upload((Npp8u[]){0, 9, 9, 0}, 4);
  int* place = allocate(2 * sizeof *place);
  NppiSize roi = {2, 2};
  EXPECT(!nppiMaxIndx_8u_C1R_Ctx(tied, 2, roi, scratch, most, place, place + 1, ctx));
  EXPECT(!nppiMaxIndx_8u_C1R_Ctx(allocate(4), 2, roi, scratch, most, place, place + 1, ctx));
  EXPECT(!nppsSqr_16sc_ISfs_Ctx(upload(&(Npp16sc){-19323, 0}, 4), 1, 17, ctx));
}

int main(int count, char** arguments) {
  use_gpu();
  ctx = new_stream();
  SCENE(in_place);
  SCENE(aliased);
  SCENE(exponential);
  SCENE(cancelling);
  SCENE(integral);
  SCENE(histogram);
  SCENE(batch);
  SCENE(refused);
  SCENE(documented);
  return 2;
}
