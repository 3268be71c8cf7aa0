# shellcheck shell=bash
# Sourced by the other scripts: stops at errors, enters the repository and finds nvcc.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
CUDACXX=${CUDACXX:-$(ci/tool nvcc)}
export CUDACXX

# Runs a conformance command as two processes, each with one thread and half of the tests.
in_halves() {
  local half pid pids=()
  for half in 1 2; do
    SHARD=$half/2 "$@" --test-threads 1 &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid"; done
}
