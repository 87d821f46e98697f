#include "core/models/creatures/evaluation/sources.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <utility>

#include "absl/strings/match.h"
#include "core/base/refusal.h"
#include "core/experiment/formats/encoding.h"
#include "core/folder/folder.h"
#include "core/folder/staging.h"
#include "core/models/creatures/evolution/conversions.h"
#include "core/models/creatures/files/creature_file.h"
#include "core/models/creatures/files/file_forms.h"
#include "core/models/creatures/results/creature_files.h"
#include "core/results/selector.h"

namespace deme::evolution {
namespace {

using Found = std::vector<FoundCreature>;

absl::StatusOr<v1::Creature> CreatureOrBody(const std::string& path, bool body_will_do) {
  DEME_ASSIGN_OR_RETURN(const std::string bytes, input::ReadBytes(path));
  absl::StatusOr<v1::Creature> creature = ReadCreature(bytes, path);
  if (creature.ok()) return creature;
  const absl::StatusOr<v1::Body> body = input::ReadBodyBytes(bytes, input::Place::In(path));
  if (!body_will_do) {
    if (!body.ok() || absl::StrContains(bytes, "brain")) return creature;
    return Refusal(path, ": has a body but no brain; give a creature file, or --actions");
  }
  v1::Creature brainless;
  DEME_ASSIGN_OR_RETURN(*brainless.mutable_body(), body);
  return brainless;
}

absl::Status AddFile(const std::string& path, const CreatureChoice& choice, Found& found) {
  DEME_ASSIGN_OR_RETURN(v1::Creature held, CreatureOrBody(path, choice.body_will_do));
  std::vector<v1::Creature> creatures = CreaturesIn(std::move(held));
  for (size_t i = 0; i < creatures.size(); ++i) {
    found.push_back({path, creatures.size() > 1 ? std::optional<int64_t>(i) : std::nullopt,
                     std::move(creatures[i])});
  }
  return absl::OkStatus();
}

absl::Status AddPlainFolder(const std::string& path, const CreatureChoice& choice, Found& found) {
  std::error_code error;
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path, error)) {
    const std::string name = entry.path().filename();
    if (absl::EndsWithIgnoreCase(name, ".json") && !name.starts_with('.'))
      files.push_back(entry.path());
  }
  if (error) return FileError("read", path, error);
  if (files.empty()) return Refusal(path, ": is no result folder, and has no .json files");
  std::ranges::sort(files);
  for (const std::string& file : files) DEME_RETURN_IF_ERROR(AddFile(file, choice, found));
  return absl::OkStatus();
}

absl::Status AddResultFolder(const std::string& path, const CreatureChoice& choice, Found& found) {
  DEME_ASSIGN_OR_RETURN(const ResultFolder folder, ResultFolder::Open(path));
  DEME_RETURN_IF_ERROR(CheckHasCreatures(folder.design, path));
  if (folder.design.experiment().has_optimize())
    return Refusal(path, ": a search over keys keeps no creatures");
  if (choice.population && folder.design.experiment().record().population() == v1::Record::NONE) {
    return Refusal(path, ": has no populations; run it with record.population set to `last`");
  }
  std::vector<ScanOptions> ranges(1);
  if (!choice.condition.empty()) {
    DEME_ASSIGN_OR_RETURN(const auto conditions,
                          results::SelectConditions(folder.design, choice.condition));
    ranges.clear();
    for (const int64_t condition : conditions) ranges.push_back(results::OneCondition(condition));
  }
  const char* name = choice.population ? "last" : choice.first ? "first" : "best";
  results::RunVisitor reader([&](const results::StoredRun& run) {
    if (choice.replicate.value_or(run.replicate()) != run.replicate()) return absl::OkStatus();
    auto named = results::CreaturesOf(run.SoFar(), run.settings);
    if (!named.contains(name)) return absl::OkStatus();
    for (v1::Creature& creature : CreaturesIn(std::move(named[name]))) {
      found.push_back({folder.path / results::CreaturePath(run.block.block, run.index, name),
                       std::nullopt, std::move(creature), folder.design,
                       run.block.block.condition(), run.replicate()});
    }
    return absl::OkStatus();
  });
  for (const ScanOptions& range : ranges)
    DEME_RETURN_IF_ERROR(results::ReadResults(folder.design, *folder.results, {&reader}, range));
  if (!found.empty()) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat(path, ": has no ", choice.population ? "finished run" : "champion",
                   choice.replicate ? absl::StrCat(" of replicate ", *choice.replicate) : ""));
}

}  // namespace

std::string FoundCreature::Name() const {
  if (creature.has_id()) return absl::StrCat(source, ", id ", creature.id());
  return place ? absl::StrCat(source, ", creature ", *place) : source;
}

bool IsResultFolder(const std::string& path) {
  std::error_code ignored;  // Reading it as a file reports that.
  return std::filesystem::exists(std::filesystem::path(path) / kManifestName, ignored);
}

absl::Status CheckHasCreatures(const Design& design, const std::string& path) {
  if (design.experiment().has_evolution()) return absl::OkStatus();
  return Refusal(path, ": has the model `", design.model().name,
                 "`, and a creature needs `evolution`");
}

absl::StatusOr<std::vector<FoundCreature>> FindCreatures(const std::string& path,
                                                         const CreatureChoice& choice) {
  Found found;
  if (IsResultFolder(path)) {
    DEME_RETURN_IF_ERROR(AddResultFolder(path, choice, found));
  } else if (choice.first || choice.population) {
    return Refusal(choice.first ? "--first" : "--population", " needs a result folder");
  } else {
    std::error_code ignored;
    const auto add = std::filesystem::is_directory(path, ignored) ? AddPlainFolder : AddFile;
    DEME_RETURN_IF_ERROR(add(path, choice, found));
  }
  if (!choice.id) return found;
  std::erase_if(found, [&](const FoundCreature& one) { return one.id() != choice.id; });
  if (found.empty())
    return absl::NotFoundError(absl::StrCat(path, ": has no creature with the id ", *choice.id));
  return found;
}

}  // namespace deme::evolution
