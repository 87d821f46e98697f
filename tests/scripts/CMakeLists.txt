deme_python_tests(Scripts)

add_test(NAME Scripts.old_glibc
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-glibc $<TARGET_FILE:deme>
                 $<$<TARGET_EXISTS:deme_native>:$<TARGET_FILE:deme_native>>
         COMMAND_EXPAND_LISTS)
