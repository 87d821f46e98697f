# What `cmake --install` installs, and the Debian package of the same files.
include(GNUInstallDirs)

# A conda environment's libraries are not on the loader's path.
set_target_properties(deme PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS deme)

# Installs what `deme ARGUMENTS...` prints as the file `path`, compressed if that ends in .gz.
function(deme_install_output path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  set(commands "COMMAND \"$<TARGET_FILE:deme>\" ${ARGN}")
  if(name MATCHES "\\.gz$")
    string(APPEND commands " COMMAND gzip -9n")
  endif()
  string(REPLACE ";" " " commands "${commands}")
  install(CODE "execute_process(${commands} OUTPUT_FILE \"${output}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${output} DESTINATION ${folder})
endfunction()

deme_install_output(${CMAKE_INSTALL_MANDIR}/man1/deme.1.gz man)
deme_install_output(${CMAKE_INSTALL_DATADIR}/bash-completion/completions/deme completion bash)
deme_install_output(${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/deme.fish completion fish)
deme_install_output(${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions/_deme completion zsh)

install(DIRECTORY slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/deme)
install(DIRECTORY systemd/ DESTINATION lib/systemd/system)
include(manual.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The deme project")
set(CPACK_PACKAGE_DESCRIPTION
    "Evolves soft robots, and sweeps and fits other simulators, with the same
results on a laptop, lab machines, Slurm or Kubernetes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For the numbers in films.
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEME_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian/copyright.cmake)
include(CPack)
