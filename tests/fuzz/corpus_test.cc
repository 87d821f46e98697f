#include <gtest/gtest.h>

#include <filesystem>

#include "core/experiment/formats/encoding.h"
#include "tests/fuzz/targets.h"

namespace deme::fuzz {
namespace {

// The corpus has the fuzzers' starting inputs, and everything that they have found.
TEST(FuzzCorpus, NoInputBreaksItsTarget) {
  int inputs = 0;
  for (const auto& folder : std::filesystem::directory_iterator("tests/fuzz/corpus")) {
    const Target target = TargetNamed(folder.path().filename());
    ASSERT_NE(target, nullptr) << folder.path();
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      EXPECT_EQ(target(*input::ReadBytes(file.path())), "") << file.path();
      ++inputs;
    }
  }
  EXPECT_GT(inputs, 10);
}

}  // namespace
}  // namespace deme::fuzz
