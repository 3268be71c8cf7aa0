/* For Microsoft's dialect of C and C++. It exits with 0 if rnpp serves it, and with 1 if rnpp
 * refuses it. It has no start-up code, because only Visual Studio has that. */
#include <npp.h>
#include <rnpp.h>
#include <rnpp_plain.h>

typedef char long_has_32_bits[sizeof(long) == 4 ? 1 : -1];
typedef char longest_integers[sizeof(Npp64s) == 8 && sizeof(Npp64u) == 8 ? 1 : -1];
typedef char stream_context[sizeof(NppStreamContext) == 48 ? 1 : -1];
typedef char complex_alignment[__alignof(Npp32fc) == (RNPP_ABI < 12000 ? 8 : 4) ? 1 : -1];

#ifdef __cplusplus
extern "C"
#endif
    int
    start(void) {
  static NppStreamContext context;
  static Npp64fc signal[2], value = {3, -4};
  NppStatus status = nppsSet_64fc_Ctx(value, signal, 2, context);
  exit(status == NPP_ERROR ? 1 : status == NPP_SUCCESS && signal[1].im == -4 ? 0 : 2);
}
