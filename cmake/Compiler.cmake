set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The Python module links the same libraries. With hidden names, that costs the program nothing.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Results must be the same bits on every machine, so the compiler may not fuse operations.
add_compile_options(-ffp-contract=off -fno-math-errno)

set(DEME_WARNINGS -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these falsely inside std::string and std::optional.
  list(APPEND DEME_WARNINGS -Wno-restrict -Wno-maybe-uninitialized)
  # It takes a source that is compiled along with others for a header.
  list(APPEND DEME_WARNINGS -Wno-subobject-linkage)
endif()
if(DEME_WARNINGS_AS_ERRORS)
  list(APPEND DEME_WARNINGS -Werror)
endif()

if(DEME_SANITIZE)
  # Unoptimised code compiles in half the time, and keeps the accesses that are to be checked.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1 -DNDEBUG")
  add_compile_options(-fsanitize=${DEME_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  if(DEME_SANITIZE MATCHES "address")
    # A fork copies the locks of GCC 12's allocator as other threads hold them, and a program's keeper
    # then hangs. LLVM's library takes them before a fork, and serves GCC's code too.
    find_program(CLANG clang-19 REQUIRED)
    execute_process(COMMAND ${CLANG} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
                    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    cmake_path(GET runtime PARENT_PATH runtime_folder)
    add_link_options("LINKER:--no-as-needed,${runtime},-rpath,${runtime_folder}")
    # That library would move the stack's frames to memory that grows, which tests of memory see.
    add_compile_options(--param=asan-use-after-return=0)
  else()
    add_link_options(-fsanitize=${DEME_SANITIZE})
  endif()
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # The base directory lets clones in other folders share the cache. Its depend mode would not, since
  # a folder's one source names the others by their full paths.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold HAVE_MOLD)
if(HAVE_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)
