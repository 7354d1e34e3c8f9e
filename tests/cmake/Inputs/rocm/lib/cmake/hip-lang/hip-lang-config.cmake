# CMake enables HIP only if it finds this package.
