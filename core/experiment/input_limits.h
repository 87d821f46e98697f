#pragma once

#include <cstddef>
#include <cstdint>

// The limits on input that the schema does not state. docs/experiments.md lists them.
namespace deme::input {

inline constexpr size_t kMaxFileBytes = size_t{64} << 20;
// yaml-cpp may take 200 times a text's size in memory.
inline constexpr size_t kMaxYamlBytes = size_t{2} << 20;
inline constexpr size_t kMaxArrayBytes = size_t{1} << 20;
inline constexpr size_t kMaxDepth = 32;

// These count as `Node::Weight` does. An experiment's limit is below a file's, so that whatever
// was read can be written and read again.
inline constexpr size_t kMaxFileValues = 2'000'000;
inline constexpr size_t kMaxExperimentValues = 1'000'000;
inline constexpr size_t kMaxAliasValues = 100'000;

inline constexpr size_t kMaxTextBytes = 200;
inline constexpr size_t kMaxConditionKeys = 256;
inline constexpr int64_t kMaxConditions = 1'000'000'000;
inline constexpr int64_t kMaxRuns = 100'000'000'000;

}  // namespace deme::input
