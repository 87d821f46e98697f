#include "core/folder/verification.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <memory>
#include <set>
#include <utility>

#include "core/experiment/extension.h"
#include "core/folder/contents.h"
#include "core/folder/folder.h"
#include "core/folder/manifest.h"
#include "core/folder/recomputation.h"
#include "core/math/random.h"
#include "core/model/job_state.h"
#include "core/model/permission.h"
#include "core/results/tables.h"

namespace deme {
namespace {

namespace fs = std::filesystem;

// Records differences of one kind, so that many of them cannot hide those of another.
class Findings {
 public:
  explicit Findings(Verification& verification) : verification_(verification) {}

  void Add(std::string difference) {
    constexpr int kMostListed = 10;
    ++verification_.difference_count;
    if (++count_ <= kMostListed) verification_.differences.push_back(std::move(difference));
  }
  bool empty() const { return count_ == 0; }

 private:
  Verification& verification_;
  int64_t count_ = 0;
};

// The line, from 1, that holds the byte at `offset`.
int64_t LineAt(const fs::path& path, int64_t offset) {
  std::ifstream file(path, std::ios::binary);
  int64_t line = 1;
  for (std::istreambuf_iterator<char> at(file), end; offset > 0 && at != end; ++at, --offset) {
    if (*at == '\n') ++line;
  }
  return line;
}

// Compares files as they should be with those in a folder.
class FileChecker {
 public:
  FileChecker(fs::path folder, const std::vector<std::string>& present, Verification& verification)
      : folder_(std::move(folder)),
        unchecked_(present.begin(), present.end()),
        verification_(verification),
        findings_(verification) {}

  void Check(const FilePiece& piece) {
    if (piece.offset == 0) {
      ++verification_.files_compared;
      if (!unchecked_.contains(piece.path)) findings_.Add(piece.path + " is missing");
    }
    if (!unchecked_.contains(piece.path)) return;

    std::ifstream file(folder_ / piece.path, std::ios::binary);
    // One byte more shows whether the file goes on after its last piece.
    std::string found(piece.bytes.size() + (piece.last ? 1 : 0), '\0');
    file.seekg(piece.offset).read(found.data(), std::ssize(found));
    found.resize(file.gcount());
    const bool same = found == piece.bytes;
    if (!file.is_open()) {
      findings_.Add(piece.path + " cannot be read");
    } else if (!same) {
      const int64_t offset = std::ranges::mismatch(found, piece.bytes).in1 - found.begin();
      findings_.Add(absl::StrCat(piece.path, " differs at line ",
                                 LineAt(folder_ / piece.path, piece.offset + offset)));
    }
    if (!same || piece.last) unchecked_.erase(piece.path);
  }

  void Finish() {
    for (const std::string& path : unchecked_) findings_.Add(path + " is not a result of this job");
  }

 private:
  fs::path folder_;
  std::set<std::string> unchecked_;
  Verification& verification_;
  Findings findings_;
};

// Picks `wanted` of `runs` runs as they pass, each set being equally likely.
std::function<bool()> Picker(int64_t wanted, int64_t runs, uint64_t seed) {
  return [wanted, runs, random = Random({.seed = seed}, 0)]() mutable {
    const bool picked =
        random.Uniform() * static_cast<double>(runs--) < static_cast<double>(wanted);
    if (picked) --wanted;
    return picked;
  };
}

std::string RunsText(const v1::Block& block) {
  const int64_t first = block.first_replicate();
  return absl::StrCat("condition ", block.condition(),
                      block.runs() == 1 ? absl::StrCat(", replicate ", first)
                                        : absl::StrCat(", one of replicates ", first, " to ",
                                                       first + block.runs() - 1));
}

absl::Status SameExperiment(const v1::Experiment& stored, const v1::Experiment& stated) {
  DEME_RETURN_IF_ERROR(CheckContinues(stored, stated));
  return CheckContinues(stated, stored);
}

}  // namespace

absl::StatusOr<Verification> Verify(const fs::path& folder, const VerifyOptions& options) {
  DEME_ASSIGN_OR_RETURN(const ResultFolder stored, ResultFolder::Open(folder));
  DEME_ASSIGN_OR_RETURN(const Manifest manifest, Manifest::Read(folder));
  if (manifest.tables_version == 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        folder.string(),
        " was left before its tables were written; finish it with `deme run --resume`"));
  }
  Verification verification{.digest = manifest.digest};
  Findings claims(verification);
  if (const absl::Status same =
          SameExperiment(stored.design.experiment(), manifest.design.experiment());
      !same.ok()) {
    claims.Add(absl::StrCat("the experiment in ", kManifestName,
                            " is not the one that gave these results: ", same.message()));
    return verification;
  }
  if (const std::string state = JobStateName(stored.job.status().state());
      state != manifest.status) {
    claims.Add(absl::StrCat(kManifestName, " says ", manifest.status, ", but the job is ", state));
  }

  const Design& design = manifest.design;
  if (design.runs_programs()) {
    if (!options.allow_programs) {
      return absl::FailedPreconditionError(
          absl::StrCat("verifying ", folder.string(),
                       " runs the program in it; if you trust that, add --allow-programs"));
    }
    AllowPrograms();
  }
  DEME_ASSIGN_OR_RETURN(const results::Overview before,
                        results::MakeOverview(design, *stored.results));
  verification.runs = before.done_runs + before.partial_runs;
  const int64_t wanted = std::min(options.sample.value_or(verification.runs), verification.runs);
  Findings runs(verification);
  const std::unique_ptr<results::Reader> recomputation = Recomputation(
      design, *stored.results,
      {.threads = options.threads,
       .pick_next_run = wanted < verification.runs
                            ? Picker(wanted, verification.runs, options.sample_seed)
                            : nullptr,
       .on_run =
           [&](int64_t condition, int64_t replicate, bool same) {
             ++verification.runs_computed;
             if (options.progress) options.progress(verification.runs_computed, wanted);
             if (same) return;
             runs.Add(absl::StrCat("condition ", condition, ", replicate ", replicate,
                                   " has another hash"));
           },
       .on_wrong_record =
           [&](const v1::Block& block) {
             runs.Add(absl::StrCat(RunsText(block), " has other values in ", kCheckpointName));
           }});

  DEME_ASSIGN_OR_RETURN(const std::vector<std::string> present, ListContents(design, folder));
  FileChecker files(folder, present, verification);
  const bool same_layout = manifest.tables_version <= results::kTablesVersion;
  const auto check = [&](const FilePiece& piece) {
    if (same_layout) files.Check(piece);
    return absl::OkStatus();
  };
  DEME_ASSIGN_OR_RETURN(
      const results::Overview after,
      MakeContents(design, *stored.results, manifest.tables_version, check, recomputation.get()));
  if (same_layout) {
    files.Finish();
  } else {
    verification.notes.emplace_back(
        "Tables and other files were not compared: another version of deme laid them out.");
  }
  const bool done = stored.job.status().state() == v1::JOB_STATE_DONE;
  if (const std::string digest = done ? after.digest : ""; digest != manifest.digest) {
    claims.Add(absl::StrCat("the digest is ", digest.empty() ? "undefined" : digest, ", but ",
                            kManifestName, " has ",
                            manifest.digest.empty() ? "none" : manifest.digest));
  }
  if (design.runs_programs() && verification.runs_computed > 0) {
    verification.notes.emplace_back(
        runs.empty() ? "The program repeats: it gave the same answers again."
                     : "The program does not repeat: it gave other answers to the same requests.");
  }
  if (!done) verification.notes.emplace_back("The job is unfinished, so it has no digest.");
  if (before.failed_runs > 0) {
    verification.notes.push_back(absl::StrCat("Failed runs, not computed: ", before.failed_runs));
  }
  if (const std::string& suspect = stored.job.status().suspect(); !suspect.empty()) {
    verification.notes.push_back("The job is marked as suspect: " + suspect);
  }
  return verification;
}

}  // namespace deme
