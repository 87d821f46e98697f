# A library generated from the named files of deme/v1. With GRPC, it has their services too.
function(deme_proto_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "" "FILES;LINK")
  file(GLOB all_protos deme/v1/*.proto)
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  add_library(${name} STATIC)
  foreach(file IN LISTS arg_FILES)
    set(generated ${out}/deme/v1/${file}.pb.cc ${out}/deme/v1/${file}.pb.h)
    set(plugin)
    if(arg_GRPC)
      list(APPEND generated ${out}/deme/v1/${file}.grpc.pb.cc ${out}/deme/v1/${file}.grpc.pb.h)
      set(plugin --grpc_out=${out} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    endif()
    add_custom_command(
      OUTPUT ${generated}
      COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${out} ${plugin}
              ${CMAKE_CURRENT_SOURCE_DIR}/deme/v1/${file}.proto
      DEPENDS ${all_protos})
    target_sources(${name} PRIVATE ${generated})
  endforeach()
  target_include_directories(${name} SYSTEM PUBLIC ${out})
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf ${arg_LINK})
endfunction()

# A library generated from a model's own FILE.proto, in the current folder. Include "FILE.pb.h".
function(deme_model_proto name file)
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file}.proto)
  add_custom_command(
    OUTPUT ${out}/${file}.pb.cc ${out}/${file}.pb.h
    COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/proto
            --cpp_out=${out} ${source}
    DEPENDS ${source})
  add_library(${name} STATIC ${out}/${file}.pb.cc ${out}/${file}.pb.h)
  target_include_directories(${name} SYSTEM PUBLIC ${out})
  target_link_libraries(${name} PUBLIC deme_proto)
endfunction()

deme_proto_library(deme_proto FILES schema ecosystem population ppo rules evolution experiment task job
                                    worker)
deme_proto_library(deme_service_proto GRPC FILES service LINK deme_proto gRPC::grpc++)
