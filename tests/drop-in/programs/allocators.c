/* Prints how nppsMalloc and nppsFree treat ordinary and extreme sizes. */
#include "support.h"

int main(void) {
  const Size sizes[] = {1, 1000, 0, -1, 1 << 28};
  for (int i = 0; i < 5; i++) {
    void *bytes = nppsMalloc_8u(sizes[i]), *pairs = nppsMalloc_64fc(sizes[i] / 4);
    printf("%ld: %d %d\n", (long)sizes[i], bytes != NULL, pairs != NULL);
    EXPECT((size_t)bytes % 256 == 0 && (size_t)pairs % 256 == 0);
    nppsFree(bytes);
    nppsFree(pairs);
  }
  return 0;
}
