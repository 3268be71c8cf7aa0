# shellcheck shell=bash
# Sourced by the other scripts: stops at errors, enters the repository and finds nvcc.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
CUDACXX=${CUDACXX:-$(ci/tool nvcc)}
export CUDACXX
