/* Plain calls of both DLLs launch on the stream of nppSetStream, in a libnppc that is loaded from
 * the path in the argument only after their first calls. It needs the stand-in driver. */
#include "support.h"

static void expect_launches_on(size_t stream) {
  Npp8u* memory = nppsMalloc_8u(64);
  size_t (*last_stream)(void) = DRIVER_FUNCTION("stand_in_last_stream");
  EXPECT(nppsZero_8u(memory, 64) == NPP_SUCCESS && last_stream() == stream);
  EXPECT(nppsZero_8u_Ctx(memory, 64, (NppStreamContext){.hStream = (cudaStream_t)1}) == 0);
  EXPECT(nppiMaxEvery_8u_C1IR(memory, 8, memory + 32, 8, (NppiSize){8, 4}) == NPP_SUCCESS);
  EXPECT(last_stream() == stream);
}

int wmain(int count, wchar_t** arguments) {
  EXPECT(count == 2);
  expect_launches_on(0);
  NppStatus (*set_stream)(size_t) =
      (void*)GetProcAddress(LoadLibraryW(arguments[1]), "nppSetStream");
  EXPECT(set_stream && set_stream(0x4000) == NPP_SUCCESS);
  expect_launches_on(0x4000);
  return 0;
}
