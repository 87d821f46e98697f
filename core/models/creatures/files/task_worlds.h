#pragma once

// The worlds of Evolution Gym's tasks, which an experiment holds in the form of that program's
// files.

#include <string>
#include <utility>

#include "core/base/status.h"
#include "core/experiment/model_schema.h"
#include "core/experiment/reader.h"
#include "core/models/creatures/gym/task.h"
#include "deme/v1/evolution.pb.h"

namespace deme::input {

// Stands in for `evolution.worlds` where that is left out.
inline constexpr char kWorldsVariable[] = "DEME_WORLDS";

// Of `evolution.world` and `evolution.worlds`.
const FileForm& TaskWorldForm();
const FileForm& TaskWorldsForm();

// Refuses a file, or a path that is not there. The message is only the cause.
absl::Status CheckWorldsFolder(const std::string& folder, const FileLoader& load);

// Adds the task's world from a folder of Evolution Gym's files. Of a built-in task it adds nothing,
// and refuses a file that has been edited, which would have no effect.
absl::Status AddWorldFrom(const std::string& folder, const FileLoader& load, const gym::Task& task,
                          v1::TaskWorlds& worlds);

// `worlds` without its folder, and with the worlds in it that the conditions' tasks need.
// `has_world` is whether one world stands in for them all.
absl::StatusOr<v1::TaskWorlds> NeededWorlds(const Draft& draft, v1::TaskWorlds worlds,
                                            bool has_world);

// Puts those in a model's `Settings`, which have the keys `task`, `world` and `worlds`.
template <typename Settings>
absl::Status LoadTaskWorlds(Draft& draft) {
  auto& settings = static_cast<Settings&>(draft.settings());
  DEME_ASSIGN_OR_RETURN(v1::TaskWorlds worlds,
                        NeededWorlds(draft, settings.worlds(), settings.has_world()));
  settings.clear_worlds();
  if (!worlds.worlds().empty()) *settings.mutable_worlds() = std::move(worlds);
  return absl::OkStatus();
}

}  // namespace deme::input
