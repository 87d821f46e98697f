#include "core/models/creatures/evolution/task_settings.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/base/refusal.h"
#include "core/models/creatures/evolution/ppo_settings.h"
#include "core/models/creatures/gym/checks.h"
#include "core/models/creatures/rules/task_rules.h"

namespace deme::evolution {

std::string HowToGetWorlds() {
  return "This fetches Evolution Gym's world files:\n"
         "  python3 -m pip install --no-deps --python-version 3.10 --only-binary :all: "
         "--ignore-requires-python --target evogym-files evogym==2.0.0\n"
         "Then set the key `worlds`, or DEME_WORLDS, to evogym-files/evogym/envs/sim_files";
}

gym::World WorldOf(const v1::TaskWorld& message) {
  gym::World world;
  for (const v1::TaskWorld::Object& object : message.objects()) {
    gym::Grid grid = {.width = static_cast<int>(object.grid().width()),
                      .height = static_cast<int>(object.grid().height())};
    for (const char code : object.grid().cells()) {
      grid.cells.push_back(static_cast<gym::Material>(code));
    }
    world.objects.push_back({std::string(object.name()), object.x(), object.y(), std::move(grid)});
  }
  return world;
}

v1::TaskWorld WorldMessage(const gym::World& world) {
  v1::TaskWorld message;
  for (const gym::Object& object : world.objects) {
    v1::TaskWorld::Object& stored = *message.add_objects();
    stored.set_name(object.name);
    stored.set_x(object.x);
    stored.set_y(object.y);
    stored.mutable_grid()->set_width(object.grid.width);
    stored.mutable_grid()->set_height(object.grid.height);
    stored.mutable_grid()->set_cells(object.grid.cells.data(), object.grid.cells.size());
  }
  return message;
}

brains::Layout LayoutOf(const v1::Evolution& settings, const gym::Task& task) {
  static_assert(static_cast<int>(brains::Kind::kPolicy) == v1::Evolution::Brain_MAX);
  return {static_cast<brains::Kind>(BrainOf(settings)), &task, static_cast<int>(settings.width()),
          static_cast<int>(settings.height()), static_cast<int>(HiddenUnitsOf(settings))};
}

std::string BrainName(v1::Evolution::Brain brain) {
  return absl::AsciiStrToLower(std::string(v1::Evolution::Brain_Name(brain)));
}

absl::StatusOr<gym::Scene> SceneOf(const std::string& section, const std::string& name,
                                   const v1::TaskWorld* own_world, const v1::TaskWorlds& worlds,
                                   const v1::TaskRules& rules) {
  const gym::Task* stock = gym::FindTask(name);
  if (stock == nullptr) return Refusal(section, ".task: there is no such task; see `deme tasks`");
  const auto stored = std::ranges::find(worlds.worlds(), name, &v1::TaskWorld::task);
  if (own_world == nullptr && !stock->built_in() && stored == worlds.worlds().end()) {
    return Refusal(section, ".task: ", name, " needs the file ", stock->world_file(), ". ",
                   HowToGetWorlds());
  }
  const absl::StatusOr<gym::Task> task = gym::WithRules(*stock, rules);
  if (!task.ok()) return Refusal(section, ".", task.status().message());
  gym::World world = own_world != nullptr ? WorldOf(*own_world)
                     : stock->built_in()  ? stock->built_in_world()
                                          : WorldOf(*stored);
  DEME_RETURN_IF_ERROR(WithContext(gym::CheckWorld(*stock, world),
                                   section + (own_world != nullptr ? ".world" : ".worlds")));
  const absl::Status sound = gym::CheckRules(*task, world);
  if (!sound.ok()) return Refusal(section, ".", sound.message());
  return gym::Scene(*task, std::move(world));
}

absl::Status CheckTaskSettings(const v1::Evolution& settings, const gym::Scene& scene) {
  if (settings.has_body() || settings.has_start_from()) return absl::OkStatus();
  // Founders are drawn until one fits, which could take for ever on a grid that does not.
  const gym::Grid full =
      gym::Grid::Filled(static_cast<int>(settings.width()), static_cast<int>(settings.height()),
                        gym::Material::kVerticalMuscle);
  const absl::Status fits = gym::CheckBody(scene, full);
  if (fits.ok()) return fits;
  const bool has_start = settings.rules().has_start();
  return Refusal(has_start ? "evolution.rules.start" : "evolution.task", ": on a grid of ",
                 settings.width(), " by ", settings.height(), ", ", fits.message(),
                 has_start ? "; move the start, or" : ";",
                 " lower evolution.width or evolution.height");
}

}  // namespace deme::evolution
