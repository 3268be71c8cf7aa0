# shellcheck shell=bash
# `make package`, and `make install` from a clone. These need the repository and Rust.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

repository=$(realpath "$tests/../..")
odd="it's \"a\" \$HOME \$(error no) \`x\`"

# chooses TARGETS MAKE_ARGUMENT...: the build names its targets, and stops at a stand-in for nvcc.
chooses() {
  fails_saying "with nvcc 12.8 for $1" env -u CUDAARCHS -u MAKEFLAGS PATH="$PWD/bin:$PATH" \
    make -C "$repository" CUDACXX="$PWD/bin/nvcc" "${@:2}"
  grep "for $1\$" said
}

# shellcheck disable=SC2016 # The script expands it.
builds_choose_their_architectures() {
  install -D /dev/stdin bin/nvcc <<<'#!/bin/sh
    case $1 in
      --version) echo "release 12.8, a stand-in" ;;
      --list-gpu-code) printf "sm_%s\n" 61 70 75 80 86 87 90 100 120 ;;
      *) exit 1 ;;
    esac'
  install /dev/stdin bin/nvidia-smi <<<'#!/bin/sh'
  tegra=$(if [[ $(uname -m) == aarch64 ]]; then echo " sm_87,"; fi)
  chooses "sm_70, sm_80,$tegra sm_90, sm_100, sm_120, PTX 120" install PREFIX="$PWD/unfinished"
  chooses "PTX 70" build
  # The second GPU is newer than this nvcc, and runs its major version's machine code.
  echo 'echo 8.6; echo 10.3' >>bin/nvidia-smi
  chooses "sm_86, sm_100, PTX 70" install PREFIX="$PWD/unfinished"
}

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
  make -C "a clone" install ABI="$abi" CUDAARCHS="${CUDAARCHS:-native}" DESTDIR="$PWD/$odd" PREFIX="/opt/$odd"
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

check builds_choose_their_architectures
use_abi cuda-12.4
check package_runs_the_example_wherever_it_is_unpacked
check an_unknown_abi_installs_nothing
use_abi cuda-11.0
if git -C "$repository" rev-parse HEAD &>/dev/null; then
  check installs_from_a_clone_into_destdir
else
  skip installs_from_a_clone_into_destdir "this is no git repository"
fi
