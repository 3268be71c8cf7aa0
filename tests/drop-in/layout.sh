# shellcheck shell=bash
# The installed files of each ABI: sonames, symbol versions, exports, kernels and widths.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

exports() { nm -D --defined-only -j "$1" | grep -v '^libnpp' | sort; }

# exports_what_its_header_declares FILE HEADER...
exports_what_its_header_declares() {
  local name=${1##*/}.so.$major
  readelf -d "$ours/$1.so" | grep -F "Library soname: [$name]"
  [[ $ours/$1.so -ef $ours/$1.so.$major ]]
  declared=$(functions_in "$2" -include rnpp.h "${our_headers[@]}")
  if [[ $1 != libnpps ]]; then declared=$(grep -v ^rnpps <<<"$declared"); fi
  if [[ $1 == libnppist ]]; then declared=$(grep -vE 'Malloc|Free' <<<"$declared"); fi
  same "$(awk -v version="$name" '{ print $0 "@@" version }' <<<"$declared" | sort)" "$(exports "$ours/$1.so")"
  if [[ $1 != standalone/* ]]; then
    same "$declared" "$(nm -gj --defined-only "$ours/$1_static.a" | grep -v '\.o:$' | grep . | sort)"
  fi
}

librnpp_has_both_unversioned() {
  both=$(exports "$ours/libnpps.so" && exports "$ours/libnppist.so")
  same "$(cut -d @ -f 1 <<<"$both" | sort -u)" "$(exports "$ours/librnpp.so")"
}

needs_only_the_c_library() {
  needed=$(readelf -d "$ours"/*.so "$ours"/standalone/*.so | grep NEEDED)
  same "" "$(grep -vE '\[(libc|libm|libdl|libpthread|libgcc_s|ld-linux.*)\.so' <<<"$needed")"
}

# Counts the magic number that starts each module.
modules() { LC_ALL=C grep -oaP '\x50\xED\x55\xBA\x01\x00' "$ours/$1" | wc -l; }

holds_only_its_own_kernels() {
  signal=$(modules libnpps.so) image=$(modules libnppist.so)
  ((signal > 0 && image > 0))
  same "$((signal + image)) $signal $image 0 0" "$(for file in librnpp.so libnpp{s,ist}_static.a \
    standalone/libnpp{c,isu}.so; do modules "$file"; done | paste -sd ' ')"
}

every_prototype_links() {
  functions_in npp.h "${our_headers[@]}" |
    awk 'BEGIN { print "void* table[] = {" } { print $0 "," } END { print "}; int main(void) {}" }' |
    cc -xc - -include npp.h "${our_headers[@]}" -L"$ours" -L"$ours/standalone" -lnpp{s,ist,c,isu}
}

has_its_widths_and_statuses() {
  compile core core "${our_headers[@]}" -L"$ours" -lnpps -lnppist
  serves 88 env LD_LIBRARY_PATH="$ours" ./core
}

for name in "${all_abis[@]}"; do
  use_abi "$name"
  check exports_what_its_header_declares libnpps npps.h
  check exports_what_its_header_declares libnppist nppi.h
  check exports_what_its_header_declares standalone/libnppc nppcore.h
  check exports_what_its_header_declares standalone/libnppisu nppi_support_functions.h
  check librnpp_has_both_unversioned
  check needs_only_the_c_library
  check holds_only_its_own_kernels
  check every_prototype_links
  check has_its_widths_and_statuses
done
