/* Calls every infinity norm and MinMax with its size query, and checks the results. With CUDA 13's
 * headers that is the _Ctx forms, unless PLAIN is defined. */
#include "support.h"

#if NPP_VER_MAJOR < 13 || defined(PLAIN) || defined(RNPP_NPP_H)
#define FORMS 2
#define CALL(name, ...) (form ? name(__VA_ARGS__) : name##_Ctx(__VA_ARGS__, context))
#else
#define FORMS 1
#define CALL(name, ...) name##_Ctx(__VA_ARGS__, context)
#endif

enum { LENGTH = 5000, WIDTH = 37, HEIGHT = 29, PADDED_WIDTH = 40 };

static NppStreamContext context;
static int form;

/* A size query must fill the first of these and spare the second. */
static Size sizes[2];

static Size* fresh_size(void) { return memset(sizes, 0xFF, sizeof sizes); }

static Npp8u* scratch_of_that_size(void) {
  EXPECT(sizes[0] > 0 && sizes[0] <= 1 << 30 && sizes[1] == (Size)-1);
  return nppsMalloc_8u(sizes[0]);
}

/* The signal is ones, but for one element whose parts are -12, or -12 and 5. */
#define NORM(suffix, Part, parts, Norm, expected, ...)                                             \
  {                                                                                                \
    static Part values[LENGTH * parts];                                                            \
    for (int i = 0; i < LENGTH * parts; i++) values[i] = 1;                                        \
    values[4321 * parts + parts - 1] = 5;                                                          \
    values[4321 * parts] = -12;                                                                    \
    Norm norm = 0;                                                                                 \
    void *signal = on_backend(values, sizeof values), *out = on_backend(&norm, sizeof norm);       \
    EXPECT(CALL(nppsNormInfGetBufferSize_##suffix, LENGTH, fresh_size()) == NPP_SUCCESS);          \
    Npp8u* scratch = scratch_of_that_size();                                                       \
    EXPECT(CALL(nppsNorm_Inf_##suffix, signal, LENGTH, out, ##__VA_ARGS__, scratch) == 0);         \
    transfer(&norm, out, sizeof norm);                                                             \
    EXPECT(norm == expected);                                                                      \
    EXPECT(CALL(nppsNorm_Inf_##suffix, signal, 0, out, ##__VA_ARGS__, scratch) == NPP_SIZE_ERROR); \
    nppsFree(signal), nppsFree(out), nppsFree(scratch);                                            \
  }

/* Channel c is 50, but for one 10 + c and one 90 + c. The padding is 0 and 120. */
#define MIN_MAX(suffix, T, channels, results)                                                  \
  {                                                                                            \
    T pixels[HEIGHT][PADDED_WIDTH][channels], range[8] = {0};                                  \
    for (int c = 0; c < channels; c++) {                                                       \
      for (int y = 0; y < HEIGHT; y++)                                                         \
        for (int x = 0; x < PADDED_WIDTH; x++) pixels[y][x][c] = x < WIDTH ? 50 : x % 2 * 120; \
      pixels[c][7][c] = 10 + c;                                                                \
      pixels[HEIGHT - 1][WIDTH - 1 - c][c] = 90 + c;                                           \
    }                                                                                          \
    T *image = on_backend(pixels, sizeof pixels), *out = on_backend(range, sizeof range);      \
    NppiSize roi = {WIDTH, HEIGHT};                                                            \
    EXPECT(CALL(nppiMinMaxGetBufferHostSize_##suffix, roi, fresh_size()) == NPP_SUCCESS);      \
    Npp8u* scratch = scratch_of_that_size();                                                   \
    int step = sizeof pixels[0];                                                               \
    EXPECT(CALL(nppiMinMax_##suffix, image, step, roi, out, out + 4, scratch) == NPP_SUCCESS); \
    transfer(range, out, sizeof range);                                                        \
    for (int c = 0; c < 4; c++)                                                                \
      EXPECT(range[c] == (c < results ? 10 + c : 0) &&                                         \
             range[4 + c] == (c < results ? 90 + c : 0));                                      \
    EXPECT(CALL(nppiMinMax_##suffix, image, 0, roi, out, out + 4, scratch) == NPP_STEP_ERROR); \
    nppsFree(image), nppsFree(out), nppsFree(scratch);                                         \
  }

#define EVERY_LAYOUT(type)             \
  MIN_MAX(type##_C1R, Npp##type, 1, 1) \
  MIN_MAX(type##_C3R, Npp##type, 3, 3) \
  MIN_MAX(type##_C4R, Npp##type, 4, 4) \
  MIN_MAX(type##_AC4R, Npp##type, 4, 3)

/* A caller that passes an int may leave anything in the upper half of its register. */
static void only_the_width_of_a_length_counts(void) {
  typedef NppStatus Wide(void*, unsigned long long, void*, void*, NppStreamContext);
  Wide* volatile call = (Wide*)(void*)nppsNorm_Inf_32f_Ctx;
  float values[] = {1, -7, 3}, norm = 0;
  void* out = on_backend(&norm, sizeof norm);
  NppStatus status = call(on_backend(values, sizeof values), 0xDEADBEEF00000003, out,
                          scratch_of_that_size(), context);
  transfer(&norm, out, sizeof norm);
  EXPECT(sizeof(Size) == 4 ? status == NPP_SUCCESS && norm == 7 : status == NPP_SIZE_ERROR);
}

int main(void) {
  for (form = 0; form < FORMS; form++) {
    NORM(32f, Npp32f, 1, Npp32f, 12);
    NORM(64f, Npp64f, 1, Npp64f, 12);
    NORM(16s32f, Npp16s, 1, Npp32f, 12);
    NORM(32fc32f, Npp32f, 2, Npp32f, 13);
    NORM(64fc64f, Npp64f, 2, Npp64f, 13);
    NORM(16s32s_Sfs, Npp16s, 1, Npp32s, 3, 2);
    EVERY_LAYOUT(8u);
    EVERY_LAYOUT(16u);
    EVERY_LAYOUT(16s);
    EVERY_LAYOUT(32f);
  }
  only_the_width_of_a_length_counts();
  return 0;
}
