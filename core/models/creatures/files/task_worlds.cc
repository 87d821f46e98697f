#include "core/models/creatures/files/task_worlds.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "core/base/refusal.h"
#include "core/experiment/fault.h"
#include "core/experiment/formats/document.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/node_text.h"
#include "core/experiment/formats/wording.h"
#include "core/models/creatures/evolution/task_settings.h"
#include "core/models/creatures/gym/world_file.h"

namespace deme::input {
namespace {

absl::StatusOr<v1::TaskWorld> ReadWorld(const Node& node, const std::string& key) {
  const absl::StatusOr<gym::World> world = gym::ReadWorld(CompactJson(node));
  if (!world.ok()) return node.place.Error(key, MessageOf(world.status()));
  return evolution::WorldMessage(*world);
}

Node ObjectNode(const v1::TaskWorld::Object& object, uint64_t world_width) {
  Node indices = Node::List();
  Node types = Node::List();
  const v1::Body& grid = object.grid();
  const uint64_t width = std::max(grid.width(), 1U);
  for (size_t cell = 0; cell < grid.cells().size(); ++cell) {
    if (grid.cells()[cell] == 0) continue;
    const uint64_t y = object.y() + (uint64_t{grid.height()} - 1 - cell / width);
    indices.items.push_back(Node::Whole(y * world_width + object.x() + cell % width));
    types.items.push_back(Node::Whole(static_cast<uint8_t>(grid.cells()[cell])));
  }
  Node node = Node::Mapping();
  node.Add("indices", std::move(indices));
  node.Add("types", std::move(types));
  return node;
}

Node WorldNode(const v1::TaskWorld& world) {
  uint64_t width = 1;
  uint64_t height = 1;
  for (const v1::TaskWorld::Object& object : world.objects()) {
    width = std::max(width, object.x() + uint64_t{object.grid().width()});
    height = std::max(height, object.y() + uint64_t{object.grid().height()});
  }
  Node objects = Node::Mapping();
  for (const auto& object : world.objects()) objects.Add(object.name(), ObjectNode(object, width));
  Node node = Node::Mapping();
  node.Add("grid_width", Node::Whole(width));
  node.Add("grid_height", Node::Whole(height));
  node.Add("objects", std::move(objects));
  return node;
}

void SortByTask(v1::TaskWorlds& worlds) {
  std::ranges::sort(worlds.mutable_worlds()->pointer_begin(),
                    worlds.mutable_worlds()->pointer_end(), {}, &v1::TaskWorld::task);
}

class OneWorld final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    DEME_ASSIGN_OR_RETURN(v1::TaskWorld world, ReadWorld(node, key));
    return Change::File(std::make_shared<const v1::TaskWorld>(std::move(world)));
  }

  Node Write(const Message& content) const override {
    return WorldNode(static_cast<const v1::TaskWorld&>(content));
  }
};

// A folder's name, or worlds by task.
class WorldsByTask final : public FileForm {
 public:
  absl::StatusOr<Change::File> Read(const Node& node, const std::string& key) const override {
    if (node.is_list()) return node.place.Error(key, "expected a folder, but found a list");
    const auto worlds = std::make_shared<v1::TaskWorlds>();
    if (node.is_scalar()) worlds->set_folder(node.text);
    for (const Node& item : node.items) {
      const std::string item_key = JoinKey(key, Excerpt(item.key));
      if (gym::FindTask(item.key) == nullptr) return item.place.Error(item_key, "no such task");
      DEME_ASSIGN_OR_RETURN(v1::TaskWorld world, ReadWorld(item, item_key));
      world.set_task(item.key);
      *worlds->add_worlds() = std::move(world);
    }
    SortByTask(*worlds);
    return Change::File(worlds);
  }

  Node Write(const Message& content) const override {
    Node node = Node::Mapping();
    for (const v1::TaskWorld& world : static_cast<const v1::TaskWorlds&>(content).worlds()) {
      node.Add(world.task(), WorldNode(world));
    }
    return node;
  }

  bool IsContent(const std::string& /*text*/) const override { return true; }
};

absl::StatusOr<v1::TaskWorld> ReadWorldBytes(const std::string& bytes, const std::string& path) {
  DEME_ASSIGN_OR_RETURN(const Node document, ParseDocument(bytes, Place::In(path)));
  return ReadWorld(document, "");
}

// Evolution Gym's files have other names for some grounds.
bool IsBuiltInto(const gym::Task& task, const v1::TaskWorld& world) {
  const auto figures = [](const gym::Object& object) {
    return std::tie(object.x, object.y, object.grid);
  };
  return std::ranges::equal(evolution::WorldOf(world).objects, task.built_in_world().objects, {},
                            figures, figures);
}

std::string UseWorldKey(const gym::Task& task) {
  return absl::StrCat("differs from the world that is built into ", std::string(task.name),
                      "; to use it, give it as `world`");
}

// The files that a user may have edited to change a built-in world. Evolution Gym keeps some under
// another name than the task's.
std::vector<std::string> NamesOfBuiltInWorld(const gym::Task& task) {
  std::vector<std::string> names = {task.world_file()};
  if (task.pays_for_shape()) names.emplace_back("ShapeChange.json");
  if (task.chance == gym::Chance::kShift) names.emplace_back("Walker-v0.json");
  return names;
}

absl::Status CheckUnedited(const gym::Task& task, const std::filesystem::path& folder,
                           const FileLoader& load) {
  for (const std::string& name : NamesOfBuiltInWorld(task)) {
    const absl::StatusOr<std::string> bytes = load(folder / name);
    if (!bytes.ok()) continue;
    DEME_ASSIGN_OR_RETURN(const v1::TaskWorld world, ReadWorldBytes(*bytes, folder / name));
    if (!IsBuiltInto(task, world)) {
      return Place::In(folder / name).Error("", UseWorldKey(task));
    }
  }
  return absl::OkStatus();
}

bool IsAbsence(const absl::Status& status) {
  return std::ranges::any_of(std::array{ENOENT, ENOTDIR}, [&](int code) {
    return absl::StrContains(status.message(), std::generic_category().message(code));
  });
}

// The folder of `kWorldsVariable` is this process's own, so it also serves an experiment that was
// sent. The sender can neither mend that folder nor need know where it is.
absl::Status AddOwnWorld(const Draft& draft, const std::string& folder, const FileLoader& load,
                         const gym::Task& task, v1::TaskWorlds& worlds) {
  const std::string name = task.world_file();
  const std::string path = std::filesystem::path(folder) / name;
  if (load(path).ok()) return AddWorldFrom(folder, load, task, worlds);
  absl::Status added = AddWorldFrom(folder, ReadBytes, task, worlds);
  // Only a loader that reads this disk knows its root for a folder.
  if (added.ok() || load("/").status() == ReadBytes("/").status()) return added;

  const absl::Status read = ReadBytes(path).status();
  Fault fault = FaultOf(read.ok() ? added : read);
  fault.file = name;
  const std::string trouble =
      IsAbsence(read) ? "lacks " + name
                      : "has a file that deme cannot use: " + MessageOf(ToStatus(fault));
  return draft.PlaceOf("task").Error("task", "the server's folder of worlds " + trouble);
}

}  // namespace

const FileForm& TaskWorldForm() {
  static const OneWorld form;
  return form;
}

const FileForm& TaskWorldsForm() {
  static const WorldsByTask form;
  return form;
}

absl::Status CheckWorldsFolder(const std::string& folder, const FileLoader& load) {
  const absl::Status status = load(folder).status();
  if (status.ok()) {
    return Refusal(Quote(folder), " is a file, and not a folder of worlds; give it as `world`");
  }
  // A loader of uploads knows no folders, and has other words for that.
  return IsAbsence(status) ? Refusal("there is no folder ", Quote(folder)) : absl::OkStatus();
}

absl::Status AddWorldFrom(const std::string& folder, const FileLoader& load, const gym::Task& task,
                          v1::TaskWorlds& worlds) {
  if (task.built_in()) return CheckUnedited(task, folder, load);
  if (load(folder).ok()) return CheckWorldsFolder(folder, load);
  const std::string path = std::filesystem::path(folder) / task.world_file();
  const absl::StatusOr<std::string> bytes = load(path);
  if (!bytes.ok()) return Refusal(bytes.status().message(), "\n", evolution::HowToGetWorlds());
  DEME_ASSIGN_OR_RETURN(v1::TaskWorld world, ReadWorldBytes(*bytes, path));
  world.set_task(std::string(task.name));
  *worlds.add_worlds() = std::move(world);
  return absl::OkStatus();
}

absl::StatusOr<v1::TaskWorlds> NeededWorlds(const Draft& draft, v1::TaskWorlds worlds,
                                            bool has_world) {
  const FileLoader load = [&](const std::string& path) { return draft.Load(path, "worlds"); };
  const auto refuse = [&](const std::string& cause) {
    return draft.PlaceOf("worlds").Error("worlds", cause);
  };
  std::string folder = worlds.folder();
  if (const char* variable = std::getenv(kWorldsVariable); folder.empty() && variable != nullptr) {
    folder = variable;
  }
  for (const Draft::Given& given : draft.ValuesOf("task")) {
    const gym::Task* task = gym::FindTask(std::get<std::string>(given.value));
    if (task == nullptr || has_world) continue;
    const auto held = std::ranges::find(worlds.worlds(), task->name, &v1::TaskWorld::task);
    if (held == worlds.worlds().end()) {
      // Without a folder, the check of the settings says what is missing.
      if (folder.empty()) continue;
      const bool is_own = worlds.folder().empty() && !task->built_in();
      DEME_RETURN_IF_ERROR(is_own ? AddOwnWorld(draft, folder, load, *task, worlds)
                                  : AddWorldFrom(folder, load, *task, worlds));
    } else if (task->built_in() && !IsBuiltInto(*task, *held)) {
      return refuse("its world of that name " + UseWorldKey(*task));
    }
  }
  if (!worlds.folder().empty()) {
    const absl::Status status = CheckWorldsFolder(folder, load);
    if (!status.ok()) return refuse(MessageOf(status));
  }
  worlds.clear_folder();
  SortByTask(worlds);
  return worlds;
}

}  // namespace deme::input
