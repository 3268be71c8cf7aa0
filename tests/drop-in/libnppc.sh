# shellcheck shell=bash
# Life with NVIDIA's libnppc and libnppisu, and with the standalone ones.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

standalone_works() {
  compile standalone standalone "${our_headers[@]}" -L"$ours" -L"$ours/standalone" -lnpp{s,ist,c,isu}
  LD_LIBRARY_PATH=$ours:$ours/standalone ./standalone refusals >"$abi.txt"
}

standalone_answers_as_nvidias_do() {
  LD_LIBRARY_PATH=$ours:$theirs ./standalone | diff - "$abi.txt"
}

standalone_exports_only_nvidias_names() {
  names() { nm -D --defined-only -j "$1"/libnpp{c,isu}.so."$major" | grep ^npp | sort; }
  same "" "$(comm -23 <(names "$ours/standalone") <(names "$theirs"))"
  same "$(names "$theirs" | grep -E 'Malloc|Free')" "$(names "$ours/standalone" | grep -E 'Malloc|Free')"
}

# with_runtime OUTPUT PROGRAM FLAG...
with_runtime() {
  compile "$1" "$2" "${our_headers[@]}" -isystem "$runtime/include" -L"$ours" -L"$runtime/lib64" \
    "${@:3}" -lcudart_static -lrt
}

# held LIBRARY_PATH FLAG...
held() {
  with_runtime held held_stream "${@:2}"
  if [[ $backend == cuda ]]; then serves 2 env LD_LIBRARY_PATH="$1" ./held "$theirs/libnppc.so.$major"; fi
}

plain_calls_follow() {
  case $1 in
    linked) held "$ours:$theirs" -lnpps "$theirs/libnppc.so.$major" ;;
    opened) held "$ours" -DOPEN -lnpps ;;
    static) held "$ours" -lnpps -lnppc_static -lculibos -lstdc++ ;;
    all_static) held "" -lnpps_static -lnppc_static -lculibos -lstdc++ ;;
    standalone) held "$ours:$ours/standalone" -lnpps "$ours/standalone/libnppc.so" ;;
  esac
}

held_stream_compiles() { held "$ours:$ours/standalone" -lnpps "$ours/standalone/libnppc.so"; }

changed_stream_compiles() { with_runtime changed changed_stream -lnpps -L"$ours/standalone" -lnppc; }

changing_the_stream_waits_as_with_nvidias() {
  changed_stream_compiles
  LD_LIBRARY_PATH=$ours:$theirs ./changed >nvidias.txt
  same 16 "$(wc -l <nvidias.txt)"
  LD_LIBRARY_PATH=$ours:$ours/standalone ./changed | diff - nvidias.txt
}

# The plug-in loads at each call to the loader in turn. The argument says whose libnppc is found.
first_call_during_load() {
  local nth=0 status=0 flags=("${our_headers[@]}" -L"$ours" -lnpps) core=$theirs
  if [[ $1 == standalone ]]; then core=$ours/standalone; fi
  compile plug-in.so first_call_during_load -shared -fPIC -DPLUG_IN "${flags[@]}"
  compile loading first_call_during_load -rdynamic "${flags[@]}"
  while ((status == 0)); do
    nth=$((nth + 1))
    LD_LIBRARY_PATH=$ours:$core ./loading ./plug-in.so "$nth" || status=$?
  done
  ((status == 3 && nth > 1))
}

use_last_toolkit
runtime=$toolkit
if [[ $backend != cuda ]]; then
  check held_stream_compiles
  check changed_stream_compiles
fi
check first_call_during_load standalone
check first_call_during_load nvidias
check_on_gpu plain_calls_follow standalone
for way in static all_static; do
  if [[ -e $theirs/libnppc_static.a ]]; then
    check_on_gpu plain_calls_follow "$way"
  else
    skip "plain_calls_follow $way" "no libnppc_static.a"
  fi
done
for each in "${toolkits[@]}"; do
  use_toolkit "$each"
  check standalone_works
  check standalone_exports_only_nvidias_names
  check_on_gpu standalone_answers_as_nvidias_do
  check_on_gpu changing_the_stream_waits_as_with_nvidias
  check_on_gpu plain_calls_follow linked
  check_on_gpu plain_calls_follow opened
done
