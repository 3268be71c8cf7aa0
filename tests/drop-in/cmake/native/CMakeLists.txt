# A project that needs nothing from NVIDIA.
cmake_minimum_required(VERSION 3.17)
project(native C)

find_package(rnpp 0.1 REQUIRED)

add_executable(shared ../../programs/core.c)
target_link_libraries(shared rnpp::npps rnpp::nppist ${CMAKE_DL_LIBS})
add_executable(static ../../programs/core.c)
target_link_libraries(static rnpp::npps_static rnpp::nppist_static)
add_executable(standalone ../../programs/standalone.c)
target_link_libraries(standalone rnpp::npps rnpp::nppist rnpp::nppc rnpp::nppisu dl pthread)
install(TARGETS shared static standalone)
