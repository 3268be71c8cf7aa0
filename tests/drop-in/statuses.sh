# shellcheck shell=bash
# Bad arguments get the same status from rnpp as from each release. It needs the built harness.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

agree_on_every_function() {
  CUDA_VISIBLE_DEVICES='' RNPP_LIBRARY=$ours/librnpp.so NPP_LIBRARY_DIR=$theirs \
    "$tests/../../target/release/conformance" --quiet statuses | tee report
  grep -E 'ok\. [1-9][0-9]* passed; 0 failed; 0 ignored' report
}

for each in "${toolkits[@]}"; do
  if use_toolkit "$each"; then check agree_on_every_function; fi
done
