# shellcheck shell=bash
# `rnpp run` gets under a program however that reaches NPP, or says why it cannot.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

export RNPP_CACHE=$PWD/cache

sets_up() {
  printf '#!/bin/sh\nexec "$@"\n' >script
  chmod +x script
  compile host host
  compile opener opener "${their_headers[@]}"
  for_nvidia query query -Wl,--disable-new-dtags,-rpath,"$theirs"
  mkdir -p "a space/lib/rnpp"
  cp -R "$prefix/bin" "a space"
  cp -R "$ours" "a space/lib/rnpp"
}

# under COMMAND...: rnpp answers the one call of COMMAND, which needs --abi.
under() { serves 1 "$rnpp" run --abi "$abi" -- "$@"; }

# warns TEXT COMMAND...: it succeeds, and says TEXT once.
warns() {
  "${@:2}" 2>said || { cat said && return 1; }
  cat said
  same 1 "$(grep -cF -- "$1" said)"
}

a_symlink_to_a_program_with_origin() {
  mkdir -p app/bin links
  ln -s "$theirs" app/lib
  for_nvidia app/bin/query query -Wl,--disable-new-dtags,-rpath,"\$ORIGIN/../lib"
  ln -s ../app/bin/query links
  serves 1 env LD_LIBRARY_PATH= "$rnpp" run -- links/query
  serves 1 env LD_LIBRARY_PATH= PATH="$PWD/links:$PATH" "$rnpp" run -- query
}

# built_with SANITIZER
built_with() {
  for_nvidia "$1" query -fsanitize="$1" -Wl,-rpath,"$theirs"
  serves 1 "$rnpp" run -- "./$1"
  under ./script "./$1"
  under sh -c "ASAN_OPTIONS=detect_leaks=0 ./$1"
}

keeps_the_users_sanitizer_settings() {
  runtime=$(cc -print-file-name=libasan.so)
  serves 1 env LD_PRELOAD="$runtime" "$rnpp" run -- ./address
  LD_PRELOAD=libm.so.6 ASAN_OPTIONS=exitcode=9 "$rnpp" run --abi "$abi" -- env >shown
  grep -x 'LD_PRELOAD=.*:libm.so.6' shown
  grep -xE 'ASAN_OPTIONS=(.*:)?exitcode=9' shown

  # The sanitizer still sees the heap, whoever sets its default options.
  cc -fsanitize=address -w -xc - -o overflow <<<'
    void* malloc(unsigned long);
    const char* __asan_default_options(void) { return "exitcode=9"; }
    int main(void) { return ((volatile char*)malloc(1))[1]; }'
  fails_saying heap-buffer-overflow "$rnpp" run --abi "$abi" -- ./overflow
}

an_rpath_and_a_space_in_rnpps_path() {
  compile pinned opener "${their_headers[@]}" -Wl,--disable-new-dtags,-rpath,"$theirs"
  for name in "libnpps.so.$major" libnpps.so; do
    for command in "a space/bin/rnpp" "$rnpp"; do
      serves 1 "$command" run --abi "$abi" -- ./pinned "$name"
    done
  done
  serves 1 "a space/bin/rnpp" run --abi "$abi" -- ./script ./query
}

a_path_that_the_loader_would_expand() {
  mkdir "\$LIB"
  cp -Rl "a space"/* "\$LIB"
  fails_saying "the loader cannot take" "\$LIB/bin/rnpp" run -- ./query
}

opened_by_its_full_path() {
  under ./opener "$theirs/libnpps.so.$major" nppGetLibVersion rnppGetAbiName
  under ./script ./opener "$theirs/libnpps.so"
}

opened_as_a_copy_under_another_name() {
  mkdir vendored
  cp "$theirs/libnpps.so.$major" vendored/signals.bin
  cp "$theirs/libnppc.so.$major" vendored
  under ./opener vendored/signals.bin
}

# The tools that repair Python's wheels put a hash into the soname.
opened_under_a_hashed_soname_with_an_unserved_symbol() {
  stand_in "wheel/libnpps-0a1b2c3d.so.$major.0.1" \
    'int nppsNormInfGetBufferSize_32f_Ctx(void) { return -1; } void nppsUnserved(void) {}' "libnpps.so.$major"
  under ./opener wheel/* nppsUnserved
}

opened_by_a_program_that_also_links_it() {
  compile both opener -Wl,--no-as-needed,-rpath,"$theirs" "${their_headers[@]}" -L"$theirs" -lnpps
  serves 1 "$rnpp" run -- ./both "libnpps.so.$major"
}

opened_by_python() {
  under python3 -c 'import ctypes, sys
class Context(ctypes.Structure): _fields_ = [("words", ctypes.c_uint64 * 6)]
query, size = ctypes.CDLL(sys.argv[1]).nppsNormInfGetBufferSize_32f_Ctx, ctypes.c_size_t()
sys.exit(query(ctypes.c_size_t(8), ctypes.byref(size), Context()))' "$theirs/libnpps.so.$major"
}

# dlsym's answer depends on which library calls it.
leaves_other_lookups_as_they_were() {
  cc -shared -fPIC -xc - -o libsecond.so <<<'int value(void) { return 0; }'
  cc -shared -fPIC -D_GNU_SOURCE -xc - -o libfirst.so -L. -Wl,--no-as-needed,-rpath,"$PWD" -lsecond -ldl <<<'
    #include <dlfcn.h>
    int value(void) { return 1; }
    int look(void) {
      int (*next)(void) = dlsym(RTLD_NEXT, "value"), (*own)(void) = dlsym(RTLD_DEFAULT, "value");
      return !(next && own && next() == 0 && own() == 1);
    }'
  serves 0 "$rnpp" run --abi "$abi" -- ./host ./libfirst.so look
}

another_major_version_is_named() {
  stand_in other/libnpps.so.9 'int nppsOld(void) { return 0; }'
  text="other/libnpps.so.9 is of another NPP than the ABI $abi"
  warns "$text" "$rnpp" run --abi "$abi" -- ./host other/libnpps.so.9 nppsOld
  cc -xc - -xnone -o old other/* -Wl,-rpath,"$PWD/other" <<<'int nppsOld(void); int main(void) { return nppsOld(); }'
  warns "$text" "$rnpp" run --abi "$abi" -- ./script ./old
}

# linked_statically_from FILE_OR_FLAG...
linked_statically_from() {
  text="has NVIDIA's NPP linked in statically"
  for strip in "" -s; do
    flags=("${their_headers[@]}" ${strip:+"$strip"} "$@")
    compile inside query "${flags[@]}"
    compile libinside.so query -DPLUG_IN -shared -fPIC "${flags[@]}"
    cc -xc - -o outside -L. -linside -Wl,-rpath,"$PWD" <<<'int query(void); int main(void) { return query(); }'
    for program in inside outside; do
      fails_saying "$text" "$rnpp" run -- "./$program"
      fails_saying "$text" "$rnpp" check "$program"
      warns "$text" "$rnpp" run --abi "$abi" -- "./$program"
      warns "$text" "$rnpp" run --abi "$abi" -- ./script "./$program"
    done
    warns "libinside.so $text" "$rnpp" run --abi "$abi" -- ./host ./libinside.so query
  done
}

linked_statically() { linked_statically_from "$tests/programs/static_npp.c"; }

linked_statically_with_nvidias_archives() {
  linked_statically_from -DIDLE -L"$theirs" -Wl,-u,nppsSum_32f_Ctx -lnpp{s,c}_static -lculibos -lcudart_static \
    -lstdc++ -lrt
}

no_false_alarm_of_static_linking() {
  thrower=(-DTHROWER "$tests/programs/static_npp.c")
  for_nvidia thrower query "${thrower[@]}" -Wl,-rpath,"$theirs"
  serves 1 "$rnpp" run -- ./thrower
  under ./script ./thrower
  for strip in "" -s; do
    compile own query "${thrower[@]}" ${strip:+"$strip"} "${our_headers[@]}" -L"$ours" -lnpps_static
    under ./own
    under ./script ./own
    "$rnpp" check own | grep -F "has rnpp linked in statically"
    fails_saying "has rnpp linked in statically" "$rnpp" run -- ./own
  done
}

a_static_program_is_named() {
  cc -static -xc - -o alone <<<'int main(void) {}'
  fails_saying "alone is statically linked" "$rnpp" run -- ./alone
  warns "alone is statically linked" "$rnpp" run --abi "$abi" -- ./alone
}

# set_id MODE OWNER KIND
set_id() {
  install -m "$1" query unchanged
  serves 1 "$rnpp" run -- ./unchanged
  for program in query host; do
    cp "$program" "$3-$program"
    chown "$2" "$3-$program"
    chmod "$1" "$3-$program"
  done
  fails_saying "is $3, so the loader ignores" "$rnpp" run -- "./$3-query"
  warns "is $3, so the loader ignores" "$rnpp" run --abi "$abi" -- "./$3-host" libc.so.6 sched_yield
  warns "rnpp-is-not-under-this-program" "$rnpp" run --abi "$abi" -- ./script "./$3-host" libc.so.6 sched_yield
}

# Capabilities change nothing for root. The other user needs a folder that it can enter.
file_capabilities() {
  open=$(mktemp -d)
  trap 'rm -rf "$open"' EXIT
  cp -R "a space"/* host "$open"
  chmod -R a+rX "$open"
  setcap cap_net_raw+p "$open/host"
  command=("$open/bin/rnpp" run --abi "$abi" -- "$open/host" libc.so.6 sched_yield)
  serves 0 "${command[@]}"
  warns "has file capabilities, so the loader ignores" \
    setpriv --reuid=65534 --regid=65534 --clear-groups env RNPP_CACHE= LD_LIBRARY_PATH= "${command[@]}"
}

# check_if PROBE WHY_NOT FUNCTION [ARGUMENT...]: PROBE is one command.
check_if() { if "$1" &>/dev/null; then check "${@:3}"; else skip "${*:3}" "$2"; fi; }

builds_and_runs() { cc -xc - -o probe "$@" <<<'int main(void) {}' && ./probe; }
has_asan() { builds_and_runs -fsanitize=address; }
has_tsan() { builds_and_runs -fsanitize=thread; }
has_static_libc() { builds_and_runs -static; }
has_python() { python3 -c 'import ctypes'; }
has_archives() { [[ -e $theirs/libnpps_static.a ]]; }
has_set_id() { install -m 4755 -o 65534 "$(command -v id)" probe && [[ $(./probe -u) == 65534 ]]; }
has_capabilities() { has_set_id && setcap cap_net_raw+p probe && setpriv --reuid=65534 true; }

# The CUDA driver needs the shadow gap under AddressSanitizer, and keeps memory until exit.
if [[ $backend == cuda ]]; then export ASAN_OPTIONS=protect_shadow_gap=0:detect_leaks=0; fi

use_last_toolkit
check sets_up
check a_symlink_to_a_program_with_origin
check_if has_asan "no AddressSanitizer" built_with address
check_if has_asan "no AddressSanitizer" keeps_the_users_sanitizer_settings
check_if has_tsan "no ThreadSanitizer" built_with thread
check an_rpath_and_a_space_in_rnpps_path
check a_path_that_the_loader_would_expand
check opened_by_its_full_path
check opened_as_a_copy_under_another_name
check opened_under_a_hashed_soname_with_an_unserved_symbol
check opened_by_a_program_that_also_links_it
check_if has_python "no Python with ctypes" opened_by_python
check leaves_other_lookups_as_they_were
check another_major_version_is_named
check linked_statically
check_if has_archives "no libnpps_static.a" linked_statically_with_nvidias_archives
check no_false_alarm_of_static_linking
check_if has_static_libc "no static C library" a_static_program_is_named
check_if has_set_id "needs root, and a folder that allows setuid" set_id 4755 65534 setuid
check_if has_set_id "needs root, and a folder that allows setuid" set_id 2755 :65534 setgid
check_if has_capabilities "needs root, setcap and setpriv" file_capabilities
