# shellcheck shell=bash
# The rnpp command. programs.sh and dotnet.sh hold its main uses, and reach.sh the awkward ones.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

odd="it's \"a\" \$HOME \`x\`"

# A tree with one ABI, under a name that the shell and LD_PRELOAD would split.
sets_up() {
  mkdir -p "$odd/lib/rnpp"
  cp -R "$prefix/bin" "$odd"
  cp -R "$ours" "$odd/lib/rnpp"
  for_nvidia core core
  printf '#!/bin/sh\nexec "$@"\n' >script
  chmod +x script
}

works_from_an_odd_path() {
  cp core "./$odd/-$odd"
  serves "$(declared)" env LD_LIBRARY_PATH="$theirs" "./$odd/bin/rnpp" run -- "./$odd/-$odd"
  serves "$(declared)" "./$odd/bin/rnpp" run --abi "$abi" -- ./script ./core
}

hands_over_arguments_variables_and_status() {
  status=0
  # shellcheck disable=SC2016 # The inner shell expands them.
  printed=$(LD_LIBRARY_PATH=/old "$rnpp" run --abi "$abi" -- \
    sh -c 'printf "%s|" "$@" "$LD_LIBRARY_PATH"; exit 7' sh "$odd" "" --abi) || status=$?
  same "7 $odd||--abi|$ours:/old|" "$status $printed"
}

leaves_an_unserved_symbol_to_nvidia() {
  stand_in "extra/libnppist.so.$major" 'int nppsUnserved(void) { return 42; }'
  compile mixed mixed -DUNSERVED "${their_headers[@]}" extra/* -L"$theirs" -lnpps -lnppial -lnppc
  serves 1 env LD_LIBRARY_PATH="extra:$theirs" "$rnpp" run -- ./mixed
}

check_sorts_the_imports() {
  fails_saying "mixed: rnpp serves 1 of 4 NPP symbols" "$rnpp" check mixed core
  grep -E '^  nppsNormInfGetBufferSize_32f_Ctx +rnpp$' said
  grep -E '^  nppsUnserved +not served' said
  grep -E "^  nppiAbs_16s_C1IR_Ctx +NVIDIA's libnppial.so.$major$" said
  grep -E '^  nppGetLibVersion .*standalone' said
  for_nvidia core.o core -c
  count=$(($(declared) + 2))
  same 2 "$("$rnpp" check core core.o | grep -c ": rnpp serves $count of $count NPP symbols$")"
  "$rnpp" check "$rnpp" | grep -F "0 of 0"
}

# needing OUTPUT SONAME...: a program whose libraries are nowhere to be found.
needing() {
  rm -rf gone
  for soname in "${@:2}"; do stand_in "gone/$soname" 'void nppsFree(void) {}'; done
  cc -xc - -xnone -o "$1" -Wl,--no-as-needed gone/* <<<'int main(void) {}'
}

# calling OUTPUT FUNCTION CALLEE FLAG...
calling() {
  cc -xc - -xnone -o "$1" "${@:4}" <<<"int $3(void); int $2(void) { return $3(); }"
}

check_follows_the_libraries() {
  mkdir -p app/lib
  own=(-Lapp/lib '-Wl,--allow-shlib-undefined')
  for_nvidia app/lib/libinner.so query -DPLUG_IN -shared -fPIC
  calling app/lib/libouter.so outer query -shared -fPIC "${own[@]}" -linner -Wl,-rpath,"\$ORIGIN"
  calling app/program main outer "${own[@]}" -louter -Wl,-rpath,"\$ORIGIN/lib"
  ln -s app/program link
  for file in app/program link app/lib/libouter.so; do
    LD_LIBRARY_PATH=$theirs "$rnpp" check "$file" | tee shown
    grep -xF "$file: rnpp serves 1 of 1 NPP symbols" shown
    grep -A1 -E '^  through .*/libinner.so:$' shown | grep -E '^    nppsNormInfGetBufferSize_32f_Ctx +rnpp$'
  done

  calling app/lib/libinner.so query nppsUnserved -shared -fPIC extra/*
  fails_saying "serves 0 of 1" "$rnpp" check link
  grep -E '^    nppsUnserved +not served' said

  rm app/lib/libinner.so
  "$rnpp" check link | grep -F "libinner.so is not found"
  echo "no library" >app/lib/libinner.so
  "$rnpp" check link | grep "libraries cannot be listed.*libinner.so"
}

supplies_what_a_machine_without_npp_lacks() {
  needing old libnpps.so.10 libnppc.so.10 libnppisu.so.10
  "$rnpp" run -- ./old
}

says_what_to_do() {
  stand_in mute/libnppc.so.12 'void nppNothing(void) {}'
  needing unknown libnpps.so.12
  fails_saying "ambiguous" env LD_LIBRARY_PATH=gone:mute "$rnpp" run -- ./unknown
  grep -F "add --abi with cuda-12.0 or cuda-12.4" said
  env LD_LIBRARY_PATH=gone:mute "$rnpp" run --abi cuda-12.0 -- ./unknown
  fails_saying "not cuda-11.0; change or drop --abi" env LD_LIBRARY_PATH="$theirs" "$rnpp" run --abi cuda-11.0 ./core
  fails_saying "make install ABI=cuda-10.1" "./$odd/bin/rnpp" run --abi cuda-10.1 -- true
  fails_saying "possible values: cuda-10.1" "$rnpp" run --abi cuda-9 -- true
  fails_saying "if it opens NPP at run time, add --abi" "$rnpp" run -- true
  fails_saying "not an ELF file, so its NPP is unknown; name the ABI" "$rnpp" run -- ./script
  fails_saying "./absent is not an executable file" "$rnpp" run -- ./absent
  fails_saying "cannot open absent; check the path: No such file" "$rnpp" check absent
  fails_saying "script is not an ELF file; name the program" "$rnpp" check script
  needing two libnpps.so.11 libnppist.so.12
  fails_saying "no one ABI fits" "$rnpp" run -- ./two
  needing future libnpps.so.99
  fails_saying "no ABI for NPP 99" "$rnpp" run -- ./future
  install -D "$rnpp" alone/bin/rnpp
  fails_saying "make install" alone/bin/rnpp info
}

info_describes_the_machine() {
  "$rnpp" info >shown
  grep -xF "ABIs     ${all_abis[*]}" shown
  if [[ $backend == cuda ]]; then
    grep -F "GPU      $(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1) (sm_" shown
    grep '^driver   for CUDA 1[2-9]\.' shown
  else
    grep -x 'backend  host' shown
    grep '^driver ' shown
  fi
  fails_saying "backend  none" env RNPP_BACKEND=wrong "$rnpp" info
}

use_last_toolkit
check sets_up
check works_from_an_odd_path
check hands_over_arguments_variables_and_status
check leaves_an_unserved_symbol_to_nvidia
check check_sorts_the_imports
check check_follows_the_libraries
check supplies_what_a_machine_without_npp_lacks
check says_what_to_do
check info_describes_the_machine
