/* Reads a binary PPM from standard input, and prints the range of each channel and the sharpest
 * edge in the middle row. It needs nothing from NVIDIA but a driver, and without a GPU not that. */

#include <dlfcn.h>
#include <npp.h>
#include <rnpp.h>
#include <stdio.h>
#include <string.h>

static void require(int holds, const char* what) {
  if (!holds) {
    fprintf(stderr, "photo: cannot %s\n", what);
    exit(1);
  }
}

/* Copies to or from memory that nppsMalloc gave. With the CUDA runtime this is cudaMemcpy. */
static void copy(void* to, const void* from, size_t bytes) {
  if (strcmp(rnppGetBackendName(), "host") == 0) {
    memcpy(to, from, bytes);
    return;
  }
  int (*cuMemcpy)(void*, const void*, size_t);
  *(void**)&cuMemcpy = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuMemcpy");
  require(cuMemcpy && cuMemcpy(to, from, bytes) == 0, "copy to or from the GPU");
}

static void* upload(const void* data, size_t bytes) {
  void* memory = nppsMalloc_8u(bytes);
  require(memory != NULL, "allocate memory");
  copy(memory, data, bytes);
  return memory;
}

static void print_ranges(const Npp8u* pixels, NppiSize size) {
  RnppSize bytes;
  require(nppiMinMaxGetBufferHostSize_8u_C3R(size, &bytes) == NPP_SUCCESS, "size the scratch");
  Npp8u* scratch = nppsMalloc_8u(bytes);
  Npp8u* image = upload(pixels, (size_t)size.width * size.height * 3);
  Npp8u range[6] = {0};
  Npp8u* result = upload(range, sizeof range);

  NppStatus status = nppiMinMax_8u_C3R(image, size.width * 3, size, result, result + 3, scratch);
  require(status == NPP_SUCCESS, "run nppiMinMax_8u_C3R");
  copy(range, result, sizeof range);
  const char* names[] = {"red", "green", "blue"};
  for (int c = 0; c < 3; c++) printf("%-8s min %d, max %d\n", names[c], range[c], range[3 + c]);

  nppsFree(result);
  nppsFree(image);
  nppsFree(scratch);
}

/* The signal is the change in green from each pixel of the row to the next. */
static void print_sharpest_edge(const Npp8u* row, int width) {
  Npp32f* changes = calloc(width, sizeof *changes);
  require(changes != NULL, "allocate memory");
  for (int x = 1; x < width; x++) changes[x] = row[3 * x + 1] - row[3 * x - 2];

  RnppSize bytes;
  require(nppsNormInfGetBufferSize_32f(width, &bytes) == NPP_SUCCESS, "size the scratch");
  Npp8u* scratch = nppsMalloc_8u(bytes);
  Npp32f* signal = upload(changes, width * sizeof *changes);
  Npp32f norm = 0;
  Npp32f* result = upload(&norm, sizeof norm);

  require(nppsNorm_Inf_32f(signal, width, result, scratch) == NPP_SUCCESS, "run nppsNorm_Inf_32f");
  copy(&norm, result, sizeof norm);
  printf("edge     %g (infinity norm of the changes in green along the middle row)\n", norm);

  nppsFree(result);
  nppsFree(signal);
  nppsFree(scratch);
  free(changes);
}

int main(void) {
  NppiSize size;
  int header = scanf("P6 %8d %8d 255", &size.width, &size.height) == 2 && getchar() == '\n';
  require(header && size.width > 0 && size.height > 0, "read the input as an 8-bit binary PPM");
  size_t step = (size_t)size.width * 3;
  Npp8u* pixels = malloc(step * size.height);
  require(pixels && fread(pixels, step, size.height, stdin) == (size_t)size.height, "read pixels");
  require(rnppGetBackendName() != NULL, "start the driver (RNPP_LOG=error says why)");

  printf("image    %d x %d\n", size.width, size.height);
  print_ranges(pixels, size);
  print_sharpest_edge(pixels + size.height / 2 * step, size.width);
  printf("backend  %s (ABI %s)\n", rnppGetBackendName(), rnppGetAbiName());
  free(pixels);
  return 0;
}
