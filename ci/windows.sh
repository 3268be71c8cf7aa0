# shellcheck shell=bash
# Sourced by the scripts that test Windows. It fills target/windows with the package of one ABI, the
# conformance tests for Windows, and the DLLs that they need under Wine.
# shellcheck source=ci/env.sh
source "$(dirname "${BASH_SOURCE[0]}")/env.sh"

ci/install-debian wine64 clang-14 unzip
# This reuses the kernels of `make test`.
export LC_ALL=C.UTF-8 CUDAARCHS=${CUDAARCHS:-native}
abi=cuda-13.0 work=$PWD/target/windows
gcc=$(ci/tool mingw)
libffi=$(ci/tool windows-libraries)/Library
rm -rf "$work"
mkdir -p "$work/system"

make package PLATFORM=windows-x86_64 ABI=$abi LIBDIR= DESTDIR="$work/zip é 名"
unzip -q "$work"/zip*/*.zip -d "$work"
export RNPP_PACKAGE="$work/rnpp é 名"
mv "$work"/rnpp-*-windows-x86_64 "$RNPP_PACKAGE"
# shellcheck disable=SC2034 # The scripts that source this use it.
ours=$RNPP_PACKAGE/lib/rnpp/$abi

# libffi's own build needs Visual Studio, so this overrides it with conda-forge's DLL.
for_windows() {
  cargo xtask cargo windows-x86_64 "$1" --release --locked \
    --config 'target.x86_64-pc-windows-msvc.ffi.rustc-link-lib = ["ffi"]' "${@:2}"
}
"$gcc" -I"$libffi/include" -c -o "$work/ffi_types.o" tests/windows/wine/ffi_types.c
for_windows rustc --package rnpp-harness --bin conformance -- \
  -L "$libffi/lib" -Clink-arg="$work/ffi_types.o"
cp target/x86_64-pc-windows-msvc/release/conformance.exe "$work"
cp "$libffi/bin/ffi-8.dll" "$work/system"
"$gcc" -shared -s -o "$work/system/bcryptprimitives.dll" tests/windows/wine/bcryptprimitives.c
