deme_library(deme_service deme_http deme_results deme_rpc deme_runtime gRPC::grpc++_reflection
             PkgConfig::prometheus spdlog::spdlog)
