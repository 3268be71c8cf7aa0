/* What the two forms of the inspection share. */
#pragma once

#include <cuda_runtime_api.h>
#include <npp.h>
#include <stdio.h>
#include <stdlib.h>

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

/* The first image is a good board. Both are in device memory. */
extern Npp8u *reference, *frame;
extern NppStreamContext context;

static inline NppiSize size_of(Box box) { return (NppiSize){box.width, box.height}; }

static inline NppiSize search_area(void) {
  return (NppiSize){MARK.width + PLACES - 1, MARK.height + PLACES - 1};
}

/* The least SSIM of a good board. Each form has its own, as NPP's SSIM is not the standard one. */
extern const float LEAST_SIMILARITY;

/* Allocates what `inspect` needs. */
void allocate(void);

Findings inspect(void);
