# CMake knows this system only from version 3.31.
set(WASI 1)
