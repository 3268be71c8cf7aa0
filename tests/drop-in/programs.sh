# shellcheck shell=bash
# One C program, built for each release of NVIDIA's NPP, runs unchanged on rnpp.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

builds_for_nvidia() { for_nvidia core core; }

by_ld_preload() {
  serves "$(declared)" env LD_LIBRARY_PATH="$theirs" LD_PRELOAD="$ours/librnpp.so" ./core
}

by_ld_library_path() { serves "$(declared)" env LD_LIBRARY_PATH="$ours:$theirs" ./core; }

by_rnpp_run() { serves "$(declared)" env LD_LIBRARY_PATH="$theirs" "$rnpp" run -- ./core; }

by_rnpp_run_despite_an_rpath() {
  for_nvidia pinned core -Wl,--disable-new-dtags,-rpath,"$theirs"
  serves "$(declared)" "$rnpp" run -- ./pinned
}

# The plain header gives CUDA 13 all 88 symbols back.
linked_directly() {
  compile direct core -DPLAIN -include rnpp/rnpp_plain.h -I"$prefix/include" "${their_headers[@]}" "$@"
  serves 88 env LD_LIBRARY_PATH= ./direct
}

linked_shared() { linked_directly -L"$ours" -Wl,-rpath,"$ours" -lnpps -lnppist; }

linked_static() {
  linked_directly -L"$ours" -lnpps_static -lnppist_static
  same "" "$(readelf -d direct | grep 'NEEDED.*npp')"
}

beside_nvidias_other_libraries() {
  for_nvidia mixed mixed -lnppial -lnppc
  serves 1 env LD_LIBRARY_PATH="$ours:$theirs" ./mixed
  serves 1 env LD_LIBRARY_PATH="$theirs" "$rnpp" run -- ./mixed
}

allocates_as_nvidias_does() {
  for_nvidia allocators allocators
  LD_LIBRARY_PATH=$theirs ./allocators >theirs.txt
  LD_LIBRARY_PATH=$ours ./allocators | diff theirs.txt -
}

for each in "${toolkits[@]}"; do
  use_toolkit "$each" || continue
  check builds_for_nvidia
  check by_ld_preload
  check by_ld_library_path
  check by_rnpp_run
  check by_rnpp_run_despite_an_rpath
  check linked_shared
  check linked_static
  check beside_nvidias_other_libraries
  check_on_gpu allocates_as_nvidias_does
done
