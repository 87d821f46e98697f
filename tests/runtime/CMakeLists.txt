deme_test(runtime_test deme_models deme_runtime deme_results)
# Their libraries bring gRPC, which ThreadSanitizer cannot follow.
target_sources(runtime_test PRIVATE ${PROJECT_SOURCE_DIR}/worker/engine.cc
                                    ${PROJECT_SOURCE_DIR}/coordinator/local/local_worker.cc)
