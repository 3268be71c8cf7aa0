/* The little of the CUDA runtime that examples/inspect uses, on the heap. */
#include <stdlib.h>
#include <string.h>

int cudaDeviceGetAttribute(int* value) { return *value = 1, 0; }
int cudaMalloc(void** memory, size_t bytes) { return !(*memory = calloc(bytes, 1)); }
int cudaMemcpy(void* to, const void* from, size_t bytes) { return !memcpy(to, from, bytes); }
