/* Passes each shape of small value that calling conventions treat in their own way: a signed byte,
 * pairs of integers and of floats, and pairs that are aligned to 16 bytes. */
#include "support.h"

static NppStreamContext context;

/* Adds a constant to one complex number. */
#define ADD(name, Complex, ...)                                               \
  {                                                                           \
    Complex sum = {1, 2}, constant = {-30, 40};                               \
    Complex* signal = on_backend(&sum, sizeof sum);                           \
    EXPECT(name(constant, signal, 1, ##__VA_ARGS__, context) == NPP_SUCCESS); \
    transfer(&sum, signal, sizeof sum);                                       \
    EXPECT(sum.re == -29 && sum.im == 42);                                    \
  }

int main(void) {
  ADD(nppsAddC_16sc_ISfs_Ctx, Npp16sc, 0);
  ADD(nppsAddC_32sc_ISfs_Ctx, Npp32sc, 0);
  ADD(nppsAddC_32fc_I_Ctx, Npp32fc);
  ADD(nppsAddC_64fc_I_Ctx, Npp64fc);

  Npp64sc wide = {0, 0}, value = {-(1LL << 40), 1LL << 50};
  void* signal = on_backend(&wide, sizeof wide);
  EXPECT(nppsSet_64sc_Ctx(value, signal, 1, context) == NPP_SUCCESS);
  transfer(&wide, signal, sizeof wide);
  EXPECT(wide.re == value.re && wide.im == value.im);

  Npp16s widened = 0;
  void* target = on_backend(&widened, sizeof widened);
  EXPECT(nppsSet_8s_Ctx(-100, signal, 1, context) == NPP_SUCCESS);
  EXPECT(nppsConvert_8s16s_Ctx(signal, target, 1, context) == NPP_SUCCESS);
  transfer(&widened, target, sizeof widened);
  EXPECT(widened == -100);
  return 0;
}
