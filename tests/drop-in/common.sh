# shellcheck shell=bash disable=SC2034 # The suites use the variables.
# What the suites share.

# `run` sets these.
: "${tests:?}" "${prefix:?}" "${suite:?}" "${toolkits:?}" "${backend:?}"

rnpp=$prefix/bin/rnpp
all_abis=(cuda-10.1 cuda-11.0 cuda-12.0 cuda-12.4 cuda-13.0 cuda-13.4)
strict=(-Wall -Wextra -Werror)

# check FUNCTION [ARGUMENT...]: passes if no command in the function fails. Never call it as a
# condition or before `||`, where bash ignores `set -e`.
check() {
  (
    set -eE
    trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
    "$@"
  ) >check.log 2>&1 </dev/null
  local status=$?
  # A probe that must stop at its `false`, or nothing above was checked.
  (
    set -e
    false
    true
  )
  if (($? != 0 && status == 0)); then
    echo "passed  $suite: ${abi:+$abi: }$*"
  else
    echo "FAILED  $suite: ${abi:+$abi: }$*"
    tail -n 12 check.log | sed 's/^/        /'
  fi
}

# skip WHAT WHY
skip() { echo "skipped $suite: ${abi:+$abi: }$1 ($2)"; }

check_on_gpu() { if [[ $backend == cuda ]]; then check "$@"; else skip "$*" "no GPU"; fi; }

# use_abi NAME: sets abi, major, ours (its folder) and our_headers (compiler flags).
use_abi() {
  abi=$1 major=${1:5:2} ours=$prefix/lib/rnpp/$1
  our_headers=(-I"$prefix/include/rnpp" -DRNPP_ABI=$((major * 1000 + ${1#*.} * 10)))
}

# use_toolkit ABI=TOOLKIT: also sets toolkit, theirs and their_headers. Fails if it has no headers.
use_toolkit() {
  use_abi "${1%%=*}"
  toolkit=${1#*=} theirs=${1#*=}/lib64 their_headers=(-isystem "${1#*=}/include")
  [[ -e $toolkit/include/npp.h ]]
}

# For the checks that one release serves: takes the newest.
use_last_toolkit() {
  local each last
  for each in "${toolkits[@]}"; do if use_toolkit "$each"; then last=$each; fi; done
  use_toolkit "$last"
}

# compile OUTPUT PROGRAM [FLAG...]
compile() { cc -std=gnu11 "${strict[@]}" -o "$1" "$tests/programs/$2.c" "${@:3}" -ldl -lpthread -lm; }

# for_nvidia OUTPUT PROGRAM [FLAG...]: builds with NVIDIA's headers and libraries, and nothing of ours.
for_nvidia() { compile "$@" "${their_headers[@]}" -L"$theirs" -lnpps -lnppist; }

# Stand-ins for libraries of NVIDIA's: stand_in FILE SOURCE [SYMBOL_VERSION]
stand_in() {
  mkdir -p "$(dirname "$1")"
  echo "${3:-${1##*/}} { global: npp*; };" >versions
  cc -shared -fPIC -xc - -o "$1" -Wl,-soname,"${1##*/}",--version-script=versions <<<"$2"
}

# serves COUNT COMMAND...: it succeeds, rnpp answered COUNT of the core symbols, and nobody else,
# such as the loader, had anything to say.
serves() {
  RNPP_LOG=trace "${@:2}" 2>calls || { tail calls && return 1; }
  same "" "$(grep -v '^rnpp: r\?npp' calls)"
  same "$1" "$(grep -E 'npp(sNorm_?Inf|iMinMax).*: NPP_SUCCESS$' calls | sort -u | wc -l)"
}

# The core symbols that this release declares: CUDA 13 has only those with _Ctx.
declared() { echo $((major < 13 ? 88 : 44)); }

# fails_saying TEXT COMMAND...
fails_saying() {
  local status=0
  "${@:2}" >said 2>&1 || status=$?
  cat said
  ((status != 0 && status < 128))
  grep -qF -- "$1" said
}

same() { diff <(echo "$1") <(echo "$2"); }

# The functions that a header declares. The arguments are compiler flags.
functions_in() { cc -E -P -include "$1" "${@:2}" -xc /dev/null | grep -oP '\br?npp\w+(?=\s*\()' | sort -u; }
