find_package(GIF 5 REQUIRED)
# Cairo's pkg-config file asks for the headers of X11, which conda-forge's package does not bring.
find_library(CAIRO_LIBRARY cairo REQUIRED)
find_path(CAIRO_INCLUDE_DIR cairo/cairo.h REQUIRED)

deme_library(deme_film deme_evaluation GIF::GIF ${CAIRO_LIBRARY})
target_include_directories(deme_film SYSTEM PRIVATE ${CAIRO_INCLUDE_DIR})

# The dashboard imports the same file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../palette.json)
file(READ ../palette.json palette)
foreach(name IN ITEMS materials sky grid ground load goal ink)
  string(JSON value GET "${palette}" ${name})
  string(REGEX REPLACE "[][\" \n]" "" value "${value}")
  string(REPLACE "null" "kSky" value "${value}")
  string(REPLACE "#" "0x" ${name} "${value}")
endforeach()
configure_file(palette.h.in include/core/models/creatures/film/palette.h @ONLY)
target_include_directories(deme_film PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/include)
