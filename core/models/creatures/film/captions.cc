#include "core/models/creatures/film/captions.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>
#include <string>

#include "core/base/refusal.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/results/selector.h"

namespace deme::film {
namespace {

namespace fs = std::filesystem;
using evolution::FoundCreature;
using Labels = std::vector<std::string>;

template <typename Describe>
Labels LabelsBy(const std::vector<FoundCreature>& creatures, const Describe& describe) {
  Labels labels(creatures.size());
  std::ranges::transform(creatures, labels.begin(), describe);
  return labels;
}

size_t CountOfKinds(const Labels& labels) { return std::set(labels.begin(), labels.end()).size(); }

// Its file, or the result folder that it is from.
fs::path OriginOf(const FoundCreature& found) {
  std::error_code ignored;
  const fs::path file = fs::absolute(found.source, ignored).lexically_normal();
  return found.home ? file.parent_path().parent_path() : file;
}

// Without the folders that all share.
Labels OriginsOf(const std::vector<FoundCreature>& creatures) {
  fs::path shared = OriginOf(creatures.front()).parent_path();
  for (const FoundCreature& found : creatures) {
    const fs::path folder = OriginOf(found).parent_path();
    while (std::ranges::mismatch(shared, folder).in1 != shared.end() && shared.has_relative_path())
      shared = shared.parent_path();
  }
  return LabelsBy(creatures, [&](const FoundCreature& found) {
    fs::path name = OriginOf(found).lexically_relative(shared);
    return (name.extension() == ".json" ? name.replace_extension() : name).string();
  });
}

std::string TaskOf(const FoundCreature& found) { return found.creature.task(); }

// Without a task that is named anyway. A long label may be cut, and so starts with its number.
std::string ConditionOf(const FoundCreature& found) {
  const std::string label = found.home ? results::ConditionLabel(*found.home, found.condition) : "";
  constexpr size_t kLongLabel = 30;
  if (label == "task=" + TaskOf(found)) return "";
  return label.size() > kLongLabel ? absl::StrCat("Condition ", found.condition, ": ", label)
                                   : label;
}

std::string ReplicateOf(const FoundCreature& found) {
  return found.home ? absl::StrCat("Replicate ", found.replicate) : "";
}

std::string IdOf(const FoundCreature& found) {
  const std::optional<int64_t> id = found.id();
  return id ? absl::StrCat("Id ", *id) : "";
}

// Only a population's members have ids. Another file does not say what kind of score it has.
std::string KindOfScore(const FoundCreature& found) {
  if (found.creature.has_id()) return "selected fitness";
  return found.home ? "fitness" : "score";
}

}  // namespace

absl::StatusOr<Sheet> SheetOf(const std::vector<FoundCreature>& creatures) {
  if (creatures.size() > kMostBodies) {
    return Refusal("a sheet holds at most ", kMostBodies, " bodies, and these are ",
                   creatures.size(), "; choose some with --condition or --replicate");
  }
  Sheet sheet;
  for (const FoundCreature& found : creatures) {
    Sheet::Entry& entry =
        sheet.entries.emplace_back(Sheet::Entry{evolution::BodyOf(found.creature.body())});
    if (found.creature.has_fitness() && std::isfinite(found.creature.fitness()))
      entry.score = found.creature.fitness();
  }

  const Labels tasks = LabelsBy(creatures, TaskOf);
  Labels origins = OriginsOf(creatures);
  const bool tasks_will_do =
      CountOfKinds(tasks) == creatures.size() && std::ranges::count(tasks, "") == 0;
  if (tasks_will_do || CountOfKinds(origins) == 1) origins.assign(origins.size(), "");
  Labels shared;
  for (const Labels& labels : {origins, tasks, LabelsBy(creatures, ConditionOf),
                               LabelsBy(creatures, ReplicateOf), LabelsBy(creatures, IdOf)}) {
    if (CountOfKinds(labels) == 1) {
      if (!labels.front().empty() && std::ranges::count(shared, labels.front()) == 0)
        shared.push_back(labels.front());
      continue;
    }
    for (size_t i = 0; i < labels.size(); ++i) {
      Labels& own = sheet.entries[i].labels;
      if (std::ranges::count(own, labels[i]) == 0) own.push_back(labels[i]);
    }
  }

  for (const std::string& label : shared) sheet.notes.push_back(label + ".");
  const Labels kinds = LabelsBy(creatures, KindOfScore);
  if (std::ranges::any_of(sheet.entries,
                          [](const auto& entry) { return entry.score.has_value(); })) {
    sheet.notes.push_back(absl::StrCat("Under each body is its ",
                                       CountOfKinds(kinds) == 1 ? kinds.front() : "score", "."));
  }
  return sheet;
}

}  // namespace deme::film
