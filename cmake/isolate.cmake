# As another project's subdirectory we inherit its settings. Its code generation flags should reach
# our code, but these would break it or fill the user's build with our warnings.

set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "" EXCLUDE_FROM_ALL ON)
add_compile_options(-w)
set(CMAKE_UNITY_BUILD OFF)
foreach(checker CLANG_TIDY CPPCHECK CPPLINT INCLUDE_WHAT_YOU_USE)
  set(CMAKE_C_${checker} "")
endforeach()
