/* libffi's descriptions of the scalar types. Its DLL has them too, but the Rust bindings do not
 * declare them as imports, which data must be. */
#define FFI_STATIC_BUILD
#include <ffi.h>

#define SCALAR(name, bytes, kind) ffi_type ffi_type_##name = {bytes, bytes, FFI_TYPE_##kind, 0}

SCALAR(uint8, 1, UINT8);
SCALAR(sint8, 1, SINT8);
SCALAR(uint16, 2, UINT16);
SCALAR(sint16, 2, SINT16);
SCALAR(uint32, 4, UINT32);
SCALAR(sint32, 4, SINT32);
SCALAR(uint64, 8, UINT64);
SCALAR(sint64, 8, SINT64);
SCALAR(float, 4, FLOAT);
SCALAR(double, 8, DOUBLE);
SCALAR(pointer, 8, POINTER);
