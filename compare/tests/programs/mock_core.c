/* Plays the libnppc of the release RELEASE, on a machine without a GPU. */
#include "support.h"

static cudaStream_t stream;

const NppLibraryVersion* nppGetLibVersion(void) {
  static const NppLibraryVersion version = {RELEASE};
  return &version;
}

NppStatus nppSetStream(cudaStream_t chosen) { return stream = chosen, NPP_SUCCESS; }

NppStatus nppGetStreamContext(NppStreamContext* context) {
  return *context = (NppStreamContext){.hStream = stream}, NPP_SUCCESS;
}
