/* Reads a binary PPM from standard input, and prints the range of each channel and the sharpest
 * edge in the middle row. Samples may have up to 16 bits. It needs nothing from NVIDIA but a
 * driver, and without a GPU not that. */

#include <ctype.h>
#include <npp.h>
#include <rnpp.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#define DRIVER LoadLibraryExA("nvcuda.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32)
#define DRIVER_FUNCTION(name) (void*)GetProcAddress(DRIVER, name)
#else
#include <dlfcn.h>
#define DRIVER_FUNCTION(name) dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name)
#endif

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
  *(void**)&cuMemcpy = DRIVER_FUNCTION("cuMemcpy");
  require(cuMemcpy && cuMemcpy(to, from, bytes) == 0, "copy to or from the GPU");
}

static void* upload(const void* data, size_t bytes) {
  void* memory = nppsMalloc_8u(bytes);
  require(memory != NULL, "allocate memory");
  copy(memory, data, bytes);
  return memory;
}

static void print_ranges(const Npp16u* pixels, NppiSize size) {
  RnppSize bytes;
  require(nppiMinMaxGetBufferHostSize_16u_C3R(size, &bytes) == NPP_SUCCESS, "size the scratch");
  Npp8u* scratch = nppsMalloc_8u(bytes);
  int step = size.width * 3 * sizeof *pixels;
  Npp16u* image = upload(pixels, (size_t)step * size.height);
  Npp16u range[6] = {0};
  Npp16u* result = upload(range, sizeof range);

  NppStatus status = nppiMinMax_16u_C3R(image, step, size, result, result + 3, scratch);
  require(status == NPP_SUCCESS, "run nppiMinMax_16u_C3R");
  copy(range, result, sizeof range);
  const char* names[] = {"red", "green", "blue"};
  for (int c = 0; c < 3; c++) printf("%-8s min %d, max %d\n", names[c], range[c], range[3 + c]);

  nppsFree(result);
  nppsFree(image);
  nppsFree(scratch);
}

/* The signal is the change in green from each pixel of the row to the next. */
static void print_sharpest_edge(const Npp16u* row, int width) {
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

/* A comment in the header runs from # to the end of its line. */
static int header_character(void) {
  int character = getchar();
  if (character == '#') {
    while (character != '\n' && character != '\r' && character != EOF) character = getchar();
  }
  return character;
}

/* Reads a number from 1 to `most`, and the one space that ends it. */
static int header_number(int most) {
  int character, number = 0;
  do character = header_character();
  while (isspace(character));
  for (; isdigit(character) && number <= most; character = header_character()) {
    number = 10 * number + (character - '0');
  }
  require(isspace(character) && number >= 1 && number <= most, "read the header of the PPM");
  return number;
}

static Npp16u* read_ppm(NppiSize* size) {
  require(getchar() == 'P' && getchar() == '6', "read the input as a binary PPM");
  size->width = header_number(99999999);
  size->height = header_number(99999999);
  int has_two_bytes = header_number(65535) > 255;
  size_t count = (size_t)size->width * size->height * 3;
  Npp16u* samples = malloc(count * sizeof *samples);
  require(samples != NULL, "allocate memory");
  for (size_t i = 0; i < count; i++) {
    int high = has_two_bytes ? getchar() : 0;
    int low = getchar();
    require(low != EOF, "read pixels: the file is truncated");
    samples[i] = high << 8 | low;
  }
  return samples;
}

int main(void) {
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
#endif
  NppiSize size;
  Npp16u* pixels = read_ppm(&size);
  require(rnppGetBackendName() != NULL, "start the driver (RNPP_LOG=error says why)");

  printf("image    %d x %d\n", size.width, size.height);
  print_ranges(pixels, size);
  print_sharpest_edge(pixels + (size_t)size.height / 2 * size.width * 3, size.width);
  printf("backend  %s (ABI %s)\n", rnppGetBackendName(), rnppGetAbiName());
  free(pixels);
  return 0;
}
