/* Plays NVIDIA's libnpps and libnppist. It passes each call to the libraries in TARGETS, which are
 * rnpp on a machine without a GPU, and can spoil some functions on the way. `symbols.h` lists every
 * symbol as SYMBOL(name).
 *
 *   MOCK_AT=N      adds MOCK_BY, by default 1, to the bits of the Nth 32-bit word of the output
 *   MOCK_STATUS=N  returns N
 *   MOCK_ABORT=N   aborts in the Nth call
 *   MOCK_LOAD=N    takes N more microseconds of the stand-in's clock in the first call
 *   MOCK_SLEEP=N   keeps the host for N microseconds in each call
 */
#include <unistd.h>

#include "support.h"

#define SYMBOL(name) __attribute__((visibility("hidden"))) void* to_##name;
#include "symbols.h"
#undef SYMBOL

#ifdef __x86_64__
#define JUMP(place) "jmp *" place "(%rip)"
#else
#define JUMP(place) "adrp x16, " place "; ldr x16, [x16, :lo12:" place "]; br x16"
#endif
#define SYMBOL(name) \
  __asm__(".text; .globl " #name "; .type " #name ", %function; " #name ": " JUMP("to_" #name));
#include "symbols.h"
#undef SYMBOL

static const struct {
  const char* name;
  void** place;
} all[] = {
#define SYMBOL(name) {#name, &to_##name},
#include "symbols.h"
};

/* Makes `function` answer for a symbol. Returns what answered before. */
void* mock_replace(const char* name, void* function) {
  size_t at = 0;
  while (strcmp(all[at].name, name) != 0) at++;
  void* before = *all[at].place;
  *all[at].place = function;
  return before;
}

static long setting(const char* name, long usual) {
  return getenv(name) ? atol(getenv(name)) : usual;
}

static NppStatus spoil(NppStatus status, void* output, NppStreamContext context) {
  static _Atomic long calls;
  long number = ++calls, at = setting("MOCK_AT", -1);
  if (number == setting("MOCK_ABORT", 0)) abort();
  if (number == 1 && getenv("MOCK_LOAD")) {
    void (*spend)(double) = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "stand_in_spend");
    spend(setting("MOCK_LOAD", 0));
  }
  if (getenv("MOCK_SLEEP")) usleep(setting("MOCK_SLEEP", 0));
  if (at >= 0) {
    int32_t* place = (int32_t*)output + at;
    int32_t word = GET(place, context) + setting("MOCK_BY", 1);
    transfer(place, &word, sizeof word);
  }
  return setting("MOCK_STATUS", status);
}

#define SPOILED(name, output, arguments, ...)                          \
  static __typeof__(name)* right_##name;                               \
  static NppStatus spoiled_##name(__VA_ARGS__, NppStreamContext ctx) { \
    return spoil(right_##name arguments, output, ctx);                 \
  }

SPOILED(nppsAddC_32f_I_Ctx, p, (c, p, n, ctx), Npp32f c, Npp32f* p, RnppSize n)
SPOILED(nppsExp_32f_Ctx, to, (p, to, n, ctx), const Npp32f* p, Npp32f* to, RnppSize n)
SPOILED(nppsSum_32f_Ctx, to, (p, n, to, s, ctx), const Npp32f* p, RnppSize n, Npp32f* to, Npp8u* s)
SPOILED(nppiIntegral_8u32s_C1R_Ctx, to, (p, step, to, to_step, roi, start, ctx), const Npp8u* p,
        int step, Npp32s* to, int to_step, NppiSize roi, Npp32s start)
SPOILED(nppiHistogramEven_8u_C3R_Ctx, to[1], (p, step, roi, to, n, low, high, s, ctx),
        const Npp8u* p, int step, NppiSize roi, Npp32s** to, int* n, Npp32s* low, Npp32s* high,
        Npp8u* s)
SPOILED(nppiMSEBatch_8u_C1R_Ctx, to, (a, b, n, roi, to, s, ctx), const NppiImageDescriptor* a,
        const NppiImageDescriptor* b, int n, NppiSize roi, Npp32f* to, NppiBufferDescriptor* s)

/* As in NVIDIA's library, one export calls another. */
static NppStatus plain_add(Npp32f c, Npp32f* p, RnppSize n) {
  NppStreamContext context;
  nppGetStreamContext(&context);
  return nppsAddC_32f_I_Ctx(c, p, n, context);
}

#define SPOIL(name) right_##name = mock_replace(#name, spoiled_##name)

__attribute__((constructor)) static void start(void) {
  /* The dlsym that `rnpp compare` preloads would lead from NVIDIA's library back to this one. */
  void* (*find)(void*, const char*) = dlsym(dlopen("libdl.so.2", RTLD_NOW), "dlsym");
  const char* targets[] = {TARGETS};
  for (size_t t = 0; t < sizeof targets / sizeof *targets; t++) {
    void* library = dlopen(targets[t], RTLD_LAZY);
    EXPECT(library != NULL);
    for (size_t at = 0; at < sizeof all / sizeof *all; at++) {
      if (!*all[at].place) *all[at].place = find(library, all[at].name);
    }
  }
  SPOIL(nppsAddC_32f_I_Ctx);
  SPOIL(nppsExp_32f_Ctx);
  SPOIL(nppsSum_32f_Ctx);
  SPOIL(nppiIntegral_8u32s_C1R_Ctx);
  SPOIL(nppiHistogramEven_8u_C3R_Ctx);
  SPOIL(nppiMSEBatch_8u_C1R_Ctx);
  mock_replace("nppsAddC_32f_I", plain_add);
}
