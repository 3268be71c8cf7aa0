/* Reaches NPP as ManagedCuda does: it opens the file that is named, and asks for each function. */
#include "support.h"

int main(int count, char** arguments) {
  use_gpu();
  NppStreamContext ctx = new_stream();
  float* counter = allocate(sizeof *counter);
  for (int round = 1; round <= 2; round++) {
    void* library = count == 2 ? dlopen(arguments[1], RTLD_LAZY | RTLD_LOCAL) : NULL;
    EXPECT(library != NULL && dlsym(library, "rnppGetAbiName") == NULL);
    __typeof__(nppsAddC_32f_I_Ctx)* add = dlsym(library, "nppsAddC_32f_I_Ctx");
    EXPECT(add != NULL && add(1, counter, 1, ctx) == NPP_SUCCESS && GET(counter, ctx) == round);
    dlclose(library);
  }
  return 0;
}
