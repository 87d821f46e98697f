# Installs the manual and the examples so that their links lead where they do in the source.

# The examples are not under doc/, which minimal systems and container images leave out.
set(shared ${CMAKE_INSTALL_DATADIR}/deme)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${shared} COMPONENT manual)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC COMPONENT manual)

# Makes the folder `name` of `from` appear in `to` as well.
function(deme_install_link name from to)
  cmake_path(RELATIVE_PATH from BASE_DIRECTORY ${to})
  file(CREATE_LINK ${from}/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${to} COMPONENT manual)
endfunction()

deme_install_link(examples ${shared} ${CMAKE_INSTALL_DOCDIR})
deme_install_link(docs ${CMAKE_INSTALL_DOCDIR} ${shared})

# The other files that it links to, of which an image's build lacks some. The test Docs.links names
# any that is missing here.
foreach(file IN ITEMS
    CHANGELOG.md
    README.md
    core/models/creatures/brains/README.md
    core/models/creatures/evolution/cppn.h
    core/models/creatures/voxel/README.md
    core/models/creatures/voxel/reference.cc
    core/models/ecosystem/simulation/README.md
    proto/deme/v1/service.proto
    python/deme/policy.py
    tests/evogym/brains.py
    tests/evogym/steps.py
    tests/models/ecosystem/measured.h
    tests/released/README.md
    tests/search/peers/compare.py
    tests/walk/model/model.cc
    tests/walk/model/walk.proto
    web/src/api/types.ts)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${file} DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder}
          COMPONENT manual OPTIONAL)
endforeach()
