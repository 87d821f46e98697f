#include "core/models/creatures/files/task_worlds.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <utility>

#include "core/experiment/formats/document.h"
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

absl::StatusOr<v1::TaskWorld> LoadWorld(const Draft& draft, const std::string& folder,
                                        const gym::Task& task) {
  const std::string path = std::filesystem::path(folder) / task.world_file();
  const absl::StatusOr<std::string> bytes = draft.Load(path, "worlds");
  if (!bytes.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(bytes.status().message(), "\n", evolution::HowToGetWorlds()));
  }
  DEME_ASSIGN_OR_RETURN(const Node document, ParseDocument(*bytes, Place::In(path)));
  DEME_ASSIGN_OR_RETURN(v1::TaskWorld world, ReadWorld(document, ""));
  world.set_task(std::string(task.name));
  return world;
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

absl::StatusOr<v1::TaskWorlds> NeededWorlds(const Draft& draft, v1::TaskWorlds worlds,
                                            bool has_world) {
  std::string folder = worlds.folder();
  if (const char* variable = std::getenv(kWorldsVariable); folder.empty() && variable != nullptr) {
    folder = variable;
  }
  for (const Draft::Given& given : draft.ValuesOf("task")) {
    const gym::Task* task = gym::FindTask(std::get<std::string>(given.value));
    // Without a folder, the check of the settings says what is missing.
    if (task == nullptr || task->built_in() || has_world || folder.empty() ||
        std::ranges::count(worlds.worlds(), task->name, &v1::TaskWorld::task) > 0) {
      continue;
    }
    DEME_ASSIGN_OR_RETURN(*worlds.add_worlds(), LoadWorld(draft, folder, *task));
  }
  worlds.clear_folder();
  SortByTask(worlds);
  return worlds;
}

}  // namespace deme::input
