# shellcheck shell=bash disable=SC2088 # The tildes must reach make as they are.
# What the Makefile and its scripts decide. They run in a copy of the repository whose compilers are
# stand-ins, so nothing is built. distribution.sh makes real builds.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

repository=$(realpath "$tests/../..")
odd="it's \"a\"  \$HOME \$(error no) \`x\`"

# script FILE BODY
script() { install -D /dev/stdin "$1" <<<"#!$BASH"$'\n'"$2"; }

# shellcheck disable=SC2016 # The scripts expand them.
sets_up() {
  mkdir copy bin home
  cp -R "$repository"/{Makefile,ci} copy
  script copy/ci/abis 'echo cuda-13.0'
  script copy/ci/stage 'env >"$2/variables"'
  script copy/target/release/conformance 'echo "ran $SUITE${CHECKER:-} ${SHARD:-}"'
  script bin/cargo ''
  ln -s "$(command -v "$BASH")" bin/bash
  for tool in make env dirname realpath cut grep mkdir mktemp rm cp flock; do
    ln -s "$(type -P "$tool")" bin
  done
}

# alone COMMAND...: runs it with no tools but those in bin.
alone() { env -i HOME="$PWD/home" PATH="$PWD/bin" CUDACXX=nvcc "$@"; }

a_tilde_means_the_home_folder() {
  alone make -C copy install PREFIX="~/$odd" IMAGE='~' RNPP_CACHE="~/$odd" CUDACXX="~root/$odd"
  roots=~root
  for line in "IMAGE=$PWD/home" "RNPP_CACHE=$PWD/home/$odd" "CUDACXX=$roots/$odd"; do
    grep -xF "$line" "home/$odd/variables"
  done
  alone make -C copy install DESTDIR='~/staged' PREFIX=/opt
  [[ -e home/staged/opt/variables && ! -e copy/~ ]]
}

other_tildes_stay_text() {
  for folder in './~' 'a/~/b' "~$odd"; do
    alone make -C copy install PREFIX="$folder"
    [[ -e copy/$folder/variables ]]
  done
}

# installs_for CUDAARCHS [MAKE_ARGUMENT...]
installs_for() {
  alone make -C copy install PREFIX=for "${@:2}"
  grep -xF "CUDAARCHS=$1" copy/for/variables
}

an_install_has_machine_code_for_the_gpus_it_may_meet() {
  installs_for all-major
  installs_for '80-real;90' CUDAARCHS='80-real;90'
  script bin/nvidia-smi 'echo "No devices were found"; exit 6'
  installs_for all-major
  script bin/nvidia-smi 'echo 9.0'
  installs_for native
  installs_for all-major DESTDIR=.
}

fuzzing_without_valgrind_is_skipped_aloud() {
  alone copy/ci/fuzz | tee shown
  same 2 "$(grep -c '^ran fuzz [12]/2$' shown)"
  tail -n 1 shown | grep '^SKIPPED: .*valgrind'

  # shellcheck disable=SC2016 # The script expands it.
  script bin/valgrind 'while [[ $1 == -* ]]; do shift; done; CHECKER=" checked" "$@"'
  alone copy/ci/fuzz | tee shown
  same "2 0" "$(grep -c '^ran fuzz checked [12]/2$' shown) $(grep -c SKIPPED shown)"
}

check sets_up
check a_tilde_means_the_home_folder
check other_tildes_stay_text
check an_install_has_machine_code_for_the_gpus_it_may_meet
check fuzzing_without_valgrind_is_skipped_aloud
