#include "cli/commands/destination.h"

#include <filesystem>

#include "cli/commands/draft.h"
#include "cli/terminal/output.h"
#include "core/base/refusal.h"
#include "core/folder/staging.h"
#include "core/results/csv.h"

namespace deme::cli {
namespace {

absl::Status PrintLines(std::string_view lines) {
  const std::string text(lines);
  Print(IsTerminal(Stream::kOut) ? HarmlessLines(text) : text);
  return OutputHasEnded() ? Cancelled() : absl::OkStatus();
}

}  // namespace

absl::Status WriteTo(const std::string& out,
                     const std::function<absl::Status(const Writer&)>& produce) {
  if (out.empty()) {
    const absl::Status status = produce(PrintLines);
    return OutputHasEnded() ? absl::OkStatus() : status;
  }
  const std::string name = std::filesystem::path(out).filename();
  if (std::error_code ignored; name.empty() || std::filesystem::is_directory(out, ignored)) {
    return Refusal("--out: ", out, " is a folder; give the name of a new file");
  }
  return WithDraft(out, [&](DraftFolder& draft) -> absl::Status {
    Staging staging(draft.path());
    DEME_RETURN_IF_ERROR(
        produce([&](std::string_view lines) { return staging.Append(name, lines); }));
    DEME_RETURN_IF_ERROR(staging.Publish(name));
    DEME_RETURN_IF_ERROR(draft.PublishFile(name));
    Note("Wrote " + out);
    return absl::OkStatus();
  });
}

absl::Status WriteCsvTo(const std::string& out,
                        const std::function<absl::Status(results::RowSink&)>& produce) {
  return WriteTo(out, [&](const Writer& write) {
    results::CsvSink sink(write);
    DEME_RETURN_IF_ERROR(produce(sink));
    return sink.Flush();
  });
}

}  // namespace deme::cli
