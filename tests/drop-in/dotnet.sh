# shellcheck shell=bash
# A C# program that reaches NPP as ManagedCuda does. DOTNET_PROGRAM may name a built Core.dll.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

export RNPP_CACHE=$PWD/cache
program=${DOTNET_PROGRAM:-$PWD/built/Core.dll}

builds() { "$tests/dotnet/build" "$DOTNET" built; }

# The version in NVIDIA's full file names.
release() { basename "$theirs/libnpps.so.$major".* | cut -d . -f 3-; }

nvidias_full_name_beats_the_search_path() {
  fails_saying "libnpps is NVIDIA's" env LD_LIBRARY_PATH="$ours:$theirs" "$DOTNET" "$program" "$abi" "$(release)"
}

# on_rnpp [OPTION_OF_RNPP_RUN [ARGUMENT]]
on_rnpp() {
  serves 88 env LD_LIBRARY_PATH="$theirs" "$rnpp" run --abi "$abi" ${1:+"$1"} -- \
    "$DOTNET" "$program" "$abi" "$(release)" ${2:+"$2"}
}

gets_all_88_from_rnpp() { on_rnpp; }
with_images_from_nvidias_libnppisu() { on_rnpp "" images; }
with_images_from_the_standalone_one() { on_rnpp --standalone images; }

if [[ -z ${DOTNET:-} ]]; then
  skip "the C# program" "DOTNET is not set"
  return
fi
if [[ -z ${DOTNET_PROGRAM:-} ]]; then check builds; fi
for each in "${toolkits[@]}"; do
  use_toolkit "$each" || continue
  check nvidias_full_name_beats_the_search_path
  check gets_all_88_from_rnpp
  check with_images_from_the_standalone_one
  check_on_gpu with_images_from_nvidias_libnppisu
done
