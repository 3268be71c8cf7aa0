/* Usage: opener LIBRARY [FUNCTION...]. Opens a libnpps as Python's ctypes does, makes one call, and
 * expects the same handle to give each FUNCTION too. */
#include "support.h"

int main(int count, char** arguments) {
  void* library = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
  if (!library) fprintf(stderr, "%s\n", dlerror());
  EXPECT(library != NULL);
  __typeof__(nppsNormInfGetBufferSize_32f_Ctx)* query =
      dlsym(library, "nppsNormInfGetBufferSize_32f_Ctx");
  EXPECT(query != NULL && dlerror() == NULL);
  Size size = 0;
  EXPECT(query(8, &size, (NppStreamContext){0}) == NPP_SUCCESS && size > 0);
  for (int i = 2; i < count; i++) EXPECT(dlsym(library, arguments[i]) != NULL);
  EXPECT(dlsym(library, "nppsAbsent") == NULL && dlerror() != NULL);
  return 0;
}
