/* A plug-in whose DllMain, which holds the loader lock, makes the process's first call. */
#include "support.h"

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void* reserved) {
  (void)module, (void)reserved;
  return reason != DLL_PROCESS_ATTACH || nppsZero_8u(nppsMalloc_8u(8), 8) == NPP_SUCCESS;
}
