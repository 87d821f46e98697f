#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/gym/world_file.h"

namespace deme::gym {
namespace {

using ::testing::HasSubstr;
using Refusals = std::vector<std::pair<std::string, std::string>>;

TEST(GymBodies, AreRefusedWithTheReason) {
  const Scene scene(*FindTask("Climber-v0"));
  for (const char* body : {"3", "00000|00400", "31113|20002"}) {
    EXPECT_TRUE(CheckBody(scene, Grid::FromDigits(body)).ok()) << body;
  }
  for (const auto& [body, reason] : Refusals{
           {"12", "no muscle"},
           {"30|03", "not all joined"},
           {"35", "not from 0 to 4"},
           {"33|3", "not a rectangle"},
           {"33333333333", "11 cells wide"},
           {"333333", "overlaps the object \"ground\" at voxel (6, 1)"},
           // Evolution Gym refuses this too.
           {"333330", "its grid overlaps the object \"ground\" at voxel (6, 1)"},
       }) {
    EXPECT_THAT(MessageOf(CheckBody(scene, Grid::FromDigits(body))), HasSubstr(reason));
  }
}

std::string FileWith(const std::string& objects) {
  return R"({"grid_width": 10, "grid_height": 5, "objects": {)" + objects + "}}";
}

TEST(GymWorldFiles, CountCellsFromTheLowerLeft) {
  const auto world = ReadWorld(FileWith(R"("step": {"indices": [23, 12, 13], "types": [2, 5, 1]},
                                           "block": {"indices": [0], "types": [1]})"));
  ASSERT_TRUE(world.ok()) << world.status();
  EXPECT_EQ(
      *world,
      (World{{{"block", 0, 0, Grid::FromDigits("1")}, {"step", 2, 1, Grid::FromDigits("02|51")}}}));
}

TEST(GymWorldFiles, ReadBackAsTheyAreWritten) {
  for (const Task& task : Tasks()) {
    if (!task.built_in()) continue;
    const auto world = ReadWorld(WorldFile(task.built_in_world()));
    ASSERT_TRUE(world.ok()) << world.status();
    EXPECT_EQ(*world, task.built_in_world()) << task.name;
  }
}

TEST(GymWorldFiles, AreRefusedWithTheObjectAndCause) {
  const std::string cell = R"({"indices": [0], "types": [5]})";
  for (const auto& [objects, reason] : Refusals{
           {R"("a": )", "not JSON"},
           {R"("a": {"indices": [0], "types": [6]})", "object \"a\": types[0] must be"},
           {R"("a": {"indices": [0, 1], "types": [1]})", "lists of the same length"},
           {R"("a": {"indices": [0, 0], "types": [1, 1]})", "cell 0 is listed twice"},
           {R"("a": {"indices": [0, 1], "types": [1, 1], "neighbors": {"0": [], "1": []}})",
            "does not join cell 0 to cell 1"},
           {"\"a\": " + cell + ", \"a\": " + cell, "\"a\" is given twice"},
           {"\"a\": " + cell + ", \"b\": " + cell, "\"b\" overlaps the object \"a\""},
           {"\"robot\": " + cell, "the task adds the robot"},
           {"\"a\": " + cell, "needs an object named \"package\""},
       }) {
    const auto world = ReadWorld(FileWith(objects));
    const Task& task = *FindTask("Pusher-v0");
    EXPECT_THAT(MessageOf(world.ok() ? CheckWorld(task, *world) : world.status()),
                HasSubstr(reason));
  }
}

}  // namespace
}  // namespace deme::gym
