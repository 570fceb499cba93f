cmake_minimum_required(VERSION 3.21)
project(tiny LANGUAGES C)

find_package(samplepoint REQUIRED COMPONENTS core)

add_executable(tiny compile.c frames.c main.c run.c)
target_link_libraries(tiny PRIVATE samplepoint::core)
