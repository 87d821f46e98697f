# Run by CPack. Minimal systems and images keep a package's `copyright`, alone of its documents.
execute_process(
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/../../scripts/gather-licences ${CPACK_DEME_BUILD} deme
  OUTPUT_FILE ${CPACK_TEMPORARY_DIRECTORY}/usr/share/doc/deme/copyright
  COMMAND_ERROR_IS_FATAL ANY)
