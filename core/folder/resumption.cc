#include "core/folder/resumption.h"

#include "core/folder/folder.h"

namespace deme {

std::optional<v1::Experiment> ExperimentToResume(const std::filesystem::path& folder) {
  const absl::StatusOr<ResultFolder> opened = ResultFolder::Open(folder);
  return opened.ok() ? std::optional(opened->job.experiment()) : std::nullopt;
}

}  // namespace deme
