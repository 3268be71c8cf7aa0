# A project written for NVIDIA's NPP, with the two lines that switch it to rnpp.
cmake_minimum_required(VERSION 3.17)
project(switched C)

find_package(CUDAToolkit REQUIRED)
find_package(rnpp REQUIRED)
rnpp_replace_cuda_targets()

add_executable(shared ../../programs/core.c)
target_link_libraries(shared CUDA::npps CUDA::nppist)
add_executable(static ../../programs/core.c)
target_link_libraries(static CUDA::npps_static CUDA::nppist_static)
install(TARGETS shared static)
