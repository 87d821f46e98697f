#pragma once

// The keys of `evolution` that decide a trial, beside its task and its creature. A creature's file
// carries them.

#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/formats/node.h"
#include "deme/v1/evolution.pb.h"

namespace deme::evolution {

const std::vector<std::string>& TrialKeyNames();

// Just those that are off their defaults, and `checks` where that changes a task's trials.
v1::Evolution TrialKeysOf(const v1::Evolution& settings);
// The settings in which a creature got its fitness, as far as its file tells.
v1::Evolution SettingsOf(const v1::Creature& creature);

// Reads those that a mapping has over `keys`.
absl::Status ReadTrialKeys(const input::Node& mapping, v1::Evolution& keys);
void WriteTrialKeys(const v1::Evolution& keys, input::Node& mapping);

// The first key that is off its default though only a search heeds it, or nothing.
std::string KeyOfSearchIn(const v1::Evolution& settings);

}  // namespace deme::evolution
