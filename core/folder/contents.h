#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/experiment/design.h"
#include "core/model/stretch_source.h"
#include "core/results/overview.h"

namespace deme {

// Part of a file. A file's pieces come in order, mixed with those of other files.
struct FilePiece {
  // Within the folder.
  std::string path;
  int64_t offset = 0;
  std::string_view bytes;
  bool last = true;
};

using PieceOutput = std::function<absl::Status(const FilePiece&)>;

// Makes a result folder's tables and the model's own files, as layout `version` has them. `also`,
// if given, is served from the same scan.
absl::StatusOr<results::Overview> MakeContents(const Design& design, const StretchSource& source,
                                               int version, const PieceOutput& output,
                                               results::Reader* also = nullptr);

// The paths, within `folder` and in order, of its files that are named like those of any job of the
// design's model.
absl::StatusOr<std::vector<std::string>> ListContents(const Design& design,
                                                      const std::filesystem::path& folder);

}  // namespace deme
