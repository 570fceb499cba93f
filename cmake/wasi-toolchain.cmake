# A toolchain file for plain clang and wasi-libc. With the wasi-sdk, use its own instead.
#
# It takes CMAKE_C_COMPILER and CMAKE_SYSROOT if they are set, else what `npm run build:wasi` has
# put in the cache, else the system's.

set(CMAKE_SYSTEM_NAME WASI)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_C_COMPILER CMAKE_SYSROOT)
include("${CMAKE_CURRENT_LIST_DIR}/cache.cmake")

if(NOT CMAKE_C_COMPILER)
  file(GLOB samplepoint_llvm "${samplepoint_cache}/emscripten-*/emscripten/bin"
                             "${samplepoint_cache}/emscripten-*/upstream/bin")
  find_program(CMAKE_C_COMPILER clang HINTS ${samplepoint_llvm} REQUIRED)
endif()
if(NOT CMAKE_SYSROOT AND EXISTS "${samplepoint_cache}/wasi-sysroot/lib/wasm32-wasi/libc.a")
  set(CMAKE_SYSROOT "${samplepoint_cache}/wasi-sysroot")
endif()

set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)
# The linker's own stack is 64 KiB. Placed first, a stack traps when it overflows.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first,-z,stack-size=2097152")

# A clang that was not built for WASI lacks the compiler's runtime library.
set(samplepoint_builtins "${CMAKE_SYSROOT}/lib/wasi/libclang_rt.builtins-wasm32.a")
if(EXISTS "${samplepoint_builtins}")
  set(CMAKE_C_STANDARD_LIBRARIES_INIT "-nodefaultlibs -lc \"${samplepoint_builtins}\"")
endif()
