# shellcheck shell=bash
# A library of another ABI than the program's says so once, fails each call and writes nothing.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

# refuses WRONG_ABI COMMAND...
refuses() {
  "${@:2}" 2>said
  cat said
  same 1 "$(wc -l <said)"
  grep "^rnpp: this library is for $1 but .*libraries for $abi$" said
}

preloaded() {
  for_nvidia refused refused
  for wrong in "${others[@]}"; do
    refuses "$wrong" env LD_LIBRARY_PATH="$theirs" LD_PRELOAD="$ours/../$wrong/librnpp.so" ./refused
  done
}

preloaded_under_a_plug_in() {
  for_nvidia plug_in.so refused -DPLUG_IN -shared -fPIC -Wl,-rpath,"$theirs"
  compile host host
  refuses "$twin" env LD_PRELOAD="$ours/../$twin/librnpp.so" ./host ./plug_in.so expect_refusals
}

# The program links no libnppc itself.
under_the_same_soname() {
  for_nvidia refused refused -DSIGNALS_ONLY -Wl,--as-needed
  refuses "$twin" env LD_LIBRARY_PATH="$ours/../$twin:$theirs" ./refused
}

linked_statically() {
  compile refused refused -DSIGNALS_ONLY "${their_headers[@]}" "$ours/../$twin/libnpps_static.a" \
    -L"$theirs" -Wl,--no-as-needed -lnppc
  refuses "$twin" env LD_LIBRARY_PATH="$theirs" ./refused
}

compiled_with_another_macro() {
  for library in libnpps.so libnpps_static.a; do
    compile refused refused -DSIGNALS_ONLY "${our_headers[@]}" "$ours/../$twin/$library"
    refuses "$twin" env LD_LIBRARY_PATH="$ours/../$twin" ./refused
  done
}

# Our headers settle it, whatever NPP the machine has.
not_when_compiled_for_it() {
  use_abi "$twin"
  compile core core "${our_headers[@]}" -L"$ours" -lnpps -lnppist
  serves 88 env LD_LIBRARY_PATH="$ours:$theirs" ./core
}

not_when_opened_side_by_side() {
  compile host host -L"$theirs" -Wl,--no-as-needed -lnppc
  # The host's exit status is a part of an address, so the log tells instead.
  LD_LIBRARY_PATH=$theirs RNPP_LOG=trace ./host "$ours/../$twin/librnpp.so" rnppGetBackendName 2>said || true
  same "rnpp: rnppGetBackendName: NPP_SUCCESS" "$(cat said)"
}

for each in "${toolkits[@]}"; do
  use_toolkit "$each" || continue
  mapfile -t others < <(printf '%s\n' "${all_abis[@]}" | grep -vxF "$abi")
  # The other ABI of the same soname, if there is one.
  twin=$(printf '%s\n' "${others[@]}" | grep "cuda-$major" || echo cuda-12.4)
  check preloaded
  check preloaded_under_a_plug_in
  if [[ $twin == cuda-$major* ]]; then check under_the_same_soname; fi
  check linked_statically
  check compiled_with_another_macro
  check not_when_compiled_for_it
  check not_when_opened_side_by_side
done
