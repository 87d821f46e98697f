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

// Makes a result folder's tables and creature files, from one scan.
absl::StatusOr<results::Overview> MakeContents(const Design& design, const StretchSource& source,
                                               const PieceOutput& output);

// The paths, within `folder` and in order, of its files that are named like those.
absl::StatusOr<std::vector<std::string>> ListContents(const std::filesystem::path& folder);

}  // namespace deme
