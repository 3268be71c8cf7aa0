# shellcheck shell=bash
# Our headers against each release's, as the compiler sees them.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

# The radial profiles came with NPP 12.4.
has_profiles() { grep -q NppiProfileData "$toolkit/include/nppdefs.h"; }

# Ours are declared again after NVIDIA's and in their types, where any difference is an error.
prototypes_agree() {
  {
    echo '#include <npp.h>'
    echo '#define RNPP_NPPDEFS_H'
    # NPP 11 declares these without their context, and does not export them.
    if ((major < 12)); then
      functions_in npp.h "${our_headers[@]}" | sed -n 's/^nppiHistogram.*BufferSize.*_Ctx$/#define & &_ours/p'
    fi
    has_profiles || echo 'struct NppiProfileData;'
    cc -E -P -include nppdefs.h "${our_headers[@]}" -xc /dev/null | grep -E '^typedef .* Rnpp\w+;'
    echo "#include \"$prefix/include/rnpp/npp.h\""
  } >both.cpp
  c++ -fsyntax-only -w "${their_headers[@]}" both.cpp
  comm -12 <(functions_in npp.h "${our_headers[@]}") <(functions_in npp.h "${their_headers[@]}") >compared
  (($(wc -l <compared) > 44))
  cat compared >>compared_with_any
}

types_statuses_and_limits_agree() {
  cc -E -P -include npp.h "${their_headers[@]}" -xc /dev/null >theirs.i
  cc -E -P -dD -include nppdefs.h "${our_headers[@]}" -xc /dev/null | awk -f "$tests/facts.awk" >all.inc
  # A status that only later releases have is compared with those.
  statuses=$(tr -d '\n' <theirs.i | grep -oP '\{[^{}]*\}\s*NppStatus\b' | grep -oP '\bNPP_\w+')
  grep -vE '^VALUE\(NPP_\w+_(ERROR|WARNING)\)$' all.inc >facts.inc
  has_profiles || sed -i /NppiProfileData/d facts.inc
  # shellcheck disable=SC2086 # One word for each status.
  printf 'VALUE(%s)\n' $statuses >>facts.inc
  (($(grep -c ^FIELD facts.inc) > 30 && $(grep -c ^VALUE facts.inc) > 80))
  c++ -I. -o ours "$tests/programs/facts.cpp" "${our_headers[@]}"
  c++ -I. -o theirs "$tests/programs/facts.cpp" "${their_headers[@]}"
  ./ours >ours.txt
  # NPP 13.2 put this spare field in a union with a workspace handle, and made it unsigned.
  ./theirs | sed '/nReserved0 at/s/ is j$/ is i/' | diff ours.txt -
}

compile_beside_the_cuda_runtime() {
  for order in "cuda_runtime.h npp.h" "npp.h cuda_runtime.h"; do
    for language in c c++; do
      cc -fsyntax-only "${strict[@]}" "${our_headers[@]}" "${their_headers[@]}" \
        -include "${order% *}" -include "${order#* }" -x"$language" /dev/null
    done
  done
}

plain_header_follows_nvidias() {
  for language in c c++; do
    cc -fsyntax-only "${strict[@]}" -pedantic -I"$prefix/include" "${their_headers[@]}" -x"$language" - \
      <<<$'#include <npp.h>\n#include <rnpp/rnpp_plain.h>\n#include <rnpp/rnpp.h>\nNppStatus (*extension)(Npp32f*, RnppSize, NppStreamContext) = rnppsLog1p_32f_I_Ctx;'
  done
  # Nothing that rnpp serves is left undeclared, but _Ctx forms that this release lacks.
  same "" "$(comm -23 <(functions_in npp.h "${our_headers[@]}" | grep -v _Ctx) \
    <(functions_in rnpp/rnpp_plain.h -I"$prefix/include" "${their_headers[@]}") | if ((major >= 13)); then cat; fi)"
}

every_prototype_was_compared() {
  same "" "$(comm -23 <(functions_in npp.h "${our_headers[@]}") <(sort -u compared_with_any))"
}

need_the_abi_to_be_named() {
  fails_saying "Define RNPP_ABI" cc -fsyntax-only -I"$prefix/include/rnpp" -include npp.h -xc /dev/null
}

check need_the_abi_to_be_named
oldest=13
for each in "${toolkits[@]}"; do
  use_toolkit "$each" || continue
  oldest=$((major < oldest ? major : oldest))
  check prototypes_agree
  check types_statuses_and_limits_agree
  check compile_beside_the_cuda_runtime
  check plain_header_follows_nvidias
done
abi=
if ((oldest < 13)); then
  check every_prototype_was_compared
else
  skip every_prototype_was_compared "no NPP here declares the plain API"
fi
