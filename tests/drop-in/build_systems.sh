# shellcheck shell=bash
# pkg-config and CMake.
# shellcheck source=tests/drop-in/common.sh
source "${tests:?}/common.sh"

# with_pkg_config PROGRAM PACKAGE...
with_pkg_config() {
  flags=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs "${@:2}")
  # xargs undoes pkg-config's quoting.
  xargs cc -o program "$tests/programs/$1.c" <<<"$flags -ldl -lpthread"
}

pkg_config_links_each_way() {
  for kind in "" -static; do
    with_pkg_config core "rnpp-$abi$kind"
    serves 88 env LD_LIBRARY_PATH= ./program
    serves 88 env LD_LIBRARY_PATH="$theirs" ./program
  done
  with_pkg_config standalone "rnpp-$abi" "rnpp-$abi-standalone"
  LD_LIBRARY_PATH='' ./program refusals
}

# configure PROJECT [OPTION...]
configure() {
  rm -rf build
  # CMake would prefer the toolkit of CUDACXX.
  env -u CUDACXX "${CMAKE:-cmake}" -S "$tests/cmake/$1" -B build -DCMAKE_PREFIX_PATH="$prefix" "${@:2}"
}

# builds_and_serves COUNT
builds_and_serves() {
  "${CMAKE:-cmake}" --build build --parallel 3
  rm -rf installed
  "${CMAKE:-cmake}" --install build --prefix installed
  for program in {build,installed/bin}/{shared,static}; do
    serves "$1" env LD_LIBRARY_PATH= "$program"
    serves "$1" env LD_LIBRARY_PATH="$theirs" "$program"
  done
  # An empty entry would mean the current folder.
  same "" "$(readelf -d installed/bin/* | grep -E 'path: .*(\[:|::|:\])')"
}

cmake_switches_in_two_lines() {
  configure switched -DCUDAToolkit_ROOT="$toolkit"
  builds_and_serves "$(declared)"
}

cmake_comes_before_the_projects_own_run_path() {
  configure switched -DCUDAToolkit_ROOT="$toolkit" -DCMAKE_INSTALL_RPATH="$theirs"
  builds_and_serves "$(declared)"
  readelf -d installed/bin/shared | grep -F ":$theirs"
}

cmake_reaches_through_a_static_library() {
  configure layered -DCUDAToolkit_ROOT="$toolkit" -DCMAKE_INSTALL_RPATH="$theirs"
  builds_and_serves "$(declared)"
}

cmake_takes_a_prefix_with_a_space() {
  mkdir -p "it's moved/lib/rnpp"
  cp -R "$prefix/include" "it's moved"
  cp -R "$prefix/lib/cmake" "it's moved/lib"
  ln -s "$ours" "it's moved/lib/rnpp"
  prefix="$PWD/it's moved"
  cmake_switches_in_two_lines
  readelf -d installed/bin/shared | grep -F "[$prefix/"
}

cmake_warns_where_run_paths_are_off() {
  configure switched -DCUDAToolkit_ROOT="$toolkit" -DCMAKE_SKIP_INSTALL_RPATH=ON 2>said
  tr -s ' \n' ' ' <said | grep -F "may load NVIDIA's"
  "${CMAKE:-cmake}" --build build --target shared
  serves "$(declared)" env LD_LIBRARY_PATH= build/shared
}

cmake_switches_a_toolkit_without_npp() {
  mkdir bare
  cp -RsL "$toolkit"/{include,lib64} bare
  rm bare/include/npp* bare/lib64/libnpp*
  echo "CUDA Version 13.0.0" >bare/version.txt
  configure switched -DCUDAToolkit_ROOT="$PWD/bare" -DRNPP_ABI="$abi"
  builds_and_serves 88
}

cmake_needs_nothing_from_nvidia() {
  configure native -DRNPP_ABI="$abi"
  builds_and_serves 88
  for program in {build,installed/bin}/standalone; do LD_LIBRARY_PATH='' "$program" refusals; done
}

cmake_does_not_guess_the_abi() {
  fails_saying "The ABI is ambiguous" configure native
  fails_saying "headers are for $abi" configure switched -DCUDAToolkit_ROOT="$toolkit" -DRNPP_ABI=cuda-10.1
}

for each in "${toolkits[@]}"; do
  if use_toolkit "$each"; then check cmake_switches_in_two_lines; fi
done
use_last_toolkit
if command -v pkg-config >/dev/null; then
  check pkg_config_links_each_way
else
  skip pkg_config_links_each_way "no pkg-config"
fi
if [[ $toolkit -ef /usr/local/cuda ]]; then
  skip cmake_switches_a_toolkit_without_npp "CMake would find the system's NPP"
else
  check cmake_switches_a_toolkit_without_npp
fi
check cmake_comes_before_the_projects_own_run_path
check cmake_reaches_through_a_static_library
check cmake_takes_a_prefix_with_a_space
check cmake_warns_where_run_paths_are_off
check cmake_needs_nothing_from_nvidia
check cmake_does_not_guess_the_abi
