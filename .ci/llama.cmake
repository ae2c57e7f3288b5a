# A quick build of llama-cpp-python, for CI. Installers use the ordinary one. With the full path:
#   CMAKE_ARGS="-DCMAKE_PROJECT_llama_cpp_INCLUDE=$PWD/.ci/llama.cmake" pip install llama-cpp-python

# The package forces this on in the cache, which a plain variable hides. Python never loads it.
set(LLAMA_BUILD_COMMON OFF)
set(LLAVA_BUILD OFF)
set(GGML_NATIVE OFF CACHE BOOL "" FORCE)
set(GGML_OPENMP OFF CACHE BOOL "" FORCE)

# The arithmetic is in ggml, which stays optimized. The rest mostly describes other architectures.
function(skip_optimizing_llama)
    target_compile_options(llama PRIVATE -O0)
    target_precompile_headers(llama PRIVATE
        <algorithm> <functional> <map> <memory> <regex> <set> <sstream> <string> <unordered_map>
        <vector>)
endfunction()
cmake_language(DEFER CALL skip_optimizing_llama)
