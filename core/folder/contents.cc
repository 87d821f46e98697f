#include "core/folder/contents.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <system_error>

#include "core/folder/staging.h"
#include "core/results/csv.h"
#include "core/results/reporting.h"
#include "core/results/tables.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

std::string FileName(const results::Table& table) { return table.name + ".csv"; }

class TableFile {
 public:
  TableFile(const results::Table& table, const PieceOutput& output)
      : path_(FileName(table)),
        output_(output),
        sink_([this](std::string_view bytes) { return Send(bytes, /*last=*/false); }) {}
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;

  results::RowSink& sink() { return sink_; }

  absl::Status Finish() {
    DEME_RETURN_IF_ERROR(sink_.Flush());
    return Send({}, /*last=*/true);
  }

 private:
  absl::Status Send(std::string_view bytes, bool last) {
    return output_({path_, std::exchange(size_, size_ + std::ssize(bytes)), bytes, last});
  }

  std::string path_;
  const PieceOutput& output_;
  results::CsvSink sink_;
  int64_t size_ = 0;
};

}  // namespace

absl::StatusOr<results::Overview> MakeContents(const Design& design, const StretchSource& source,
                                               int version, const PieceOutput& output,
                                               results::Reader* also) {
  results::Overview overview;
  std::deque<TableFile> files;
  std::vector<std::unique_ptr<results::Reader>> writers;
  writers.push_back(results::OverviewWriter(design, overview));
  writers.push_back(design.model().reporting.FileWriter(
      design.experiment(), [&](const std::string& path, const std::string& bytes) {
        return output({.path = path, .bytes = bytes});
      }));
  for (const results::Table& table : results::TablesOf(design, version)) {
    writers.push_back(
        table.writer({design, files.emplace_back(table, output).sink(), {.version = version}}));
  }

  std::vector<results::Reader*> readers = {also};
  for (const auto& writer : writers) readers.push_back(writer.get());
  std::erase(readers, nullptr);
  DEME_RETURN_IF_ERROR(results::ReadResults(design, source, readers));
  for (TableFile& file : files) DEME_RETURN_IF_ERROR(file.Finish());
  return overview;
}

absl::StatusOr<std::vector<std::string>> ListContents(const Design& design,
                                                      const fs::path& folder) {
  const Reporting& reporting = design.model().reporting;
  std::vector<std::string> paths;
  std::error_code error;
  for (const results::Table& table : results::PossibleTables(design)) {
    if (fs::exists(folder / FileName(table), error)) paths.push_back(FileName(table));
  }
  for (const std::string& path : reporting.NamedFiles(design.experiment())) {
    if (fs::exists(folder / path, error)) paths.push_back(path);
  }
  for (const std::string& subfolder : reporting.FileFolders()) {
    if (!fs::is_directory(folder / subfolder, error)) continue;
    for (fs::directory_iterator entry(folder / subfolder, error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
      const std::string name = entry->path().filename();
      if (reporting.IsOwnFile(name)) paths.push_back(absl::StrCat(subfolder, "/", name));
    }
    if (error) return FileError("read", folder / subfolder, error);
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace deme
