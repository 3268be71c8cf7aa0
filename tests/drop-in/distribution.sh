# shellcheck shell=bash
# `make package`, and `make install` from a clone. These need the repository and Rust.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

repository=$(realpath "$tests/../..")
odd="it's \"a\" \$HOME \$(error no) \`x\`"

package_runs_the_example_wherever_it_is_unpacked() {
  make -C "$repository" package ABI="$abi" CUDAARCHS=70 DESTDIR="$PWD/$odd" 2>&1 | tee built
  grep "building the ABI $abi with nvcc 12\..* for sm_70" built
  tar -xzf "$odd"/rnpp-*-"$abi"-linux-*.tar.gz
  mv rnpp-* "$odd/moved"
  env -i "$odd/moved/share/rnpp/example/run" >printed
  grep -xF "backend  $backend (ABI $abi)" printed
  grep -xE 'red +min 0, max 255' printed
  "$odd/moved/bin/rnpp" info | grep -xF "ABIs     $abi"
}

installs_from_a_clone_into_destdir() {
  git clone --quiet "file://$repository" "a clone"
  mkdir "a clone/target"
  cp -R "$repository/target/kernels" "a clone/target"
  make -C "a clone" install ABI="$abi" DESTDIR="$PWD/$odd" PREFIX="/opt/$odd"
  rm -rf "a clone"
  prefix=$PWD/$odd/opt/$odd
  use_abi "$abi"
  compile core core "${our_headers[@]}" -L"$ours" -lnpps -lnppist
  serves 88 "$prefix/bin/rnpp" run -- ./core
}

an_unknown_abi_installs_nothing() {
  fails_saying "use all or one of cuda-10.1" make -C "$repository" install ABI=cuda-9 PREFIX="$PWD/nothing"
  [[ ! -e nothing ]]
}

use_abi cuda-12.4
check package_runs_the_example_wherever_it_is_unpacked
check an_unknown_abi_installs_nothing
use_abi cuda-11.0
if git -C "$repository" rev-parse HEAD &>/dev/null; then
  check installs_from_a_clone_into_destdir
else
  skip installs_from_a_clone_into_destdir "this is no git repository"
fi
