#include "core/access/credentials.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "cli/commands/commands.h"
#include "cli/terminal/output.h"
#include "core/access/tls.h"

namespace deme::cli {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kMaxDays = 36500;

struct CredentialsFlags {
  std::string out;
  std::vector<std::string> hosts;
  int64_t days = 3650;
};

struct File {
  fs::path path;
  std::string text;
  mode_t mode;
};

// Never replaces a file, and never leaves a secret readable by others, not even for a moment.
absl::Status Create(const File& file) {
  const int descriptor =
      open(file.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file.mode);
  if (descriptor < 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        file.path.string(), ": ",
        errno == EEXIST ? "exists, and credentials are never overwritten" : std::strerror(errno)));
  }
  const bool whole = write(descriptor, file.text.data(), file.text.size()) ==
                     static_cast<ssize_t>(file.text.size());
  if (close(descriptor) == 0 && whole) return absl::OkStatus();
  unlink(file.path.c_str());
  return absl::DataLossError(absl::StrCat(file.path.string(), ": could not write it all"));
}

absl::Status MakeFiles(CredentialsFlags flags) {
  if (flags.days < 1 || flags.days > kMaxDays) {
    return absl::InvalidArgumentError(absl::StrCat("--days must be from 1 to ", kMaxDays));
  }
  flags.hosts.push_back(MachineName());
  DEME_ASSIGN_OR_RETURN(const Credentials all,
                        MakeCredentials(flags.hosts, static_cast<int>(flags.days)));
  const fs::path folder = flags.out;
  std::vector<File> files;
  for (const Role role : {Role::kCoordinator, Role::kWorker, Role::kClient}) {
    files.push_back(
        {folder / (RoleName(role) + ".credentials"), CredentialsText(ShareFor(role, all)), 0600});
  }
  files.push_back({folder / "authority.crt", all.authority, 0644});

  std::error_code ignored;  // Creating the first file reports it.
  fs::create_directories(folder, ignored);
  for (size_t made = 0; made < files.size(); ++made) {
    if (absl::Status status = Create(files[made]); !status.ok()) {
      while (made > 0) fs::remove(files[--made].path, ignored);
      return status;
    }
  }
  Print(TableText({"file", "give it to"},
                  {{files[0].path, "the coordinator only"},
                   {files[1].path, "every machine that computes"},
                   {files[2].path, "people who submit and read jobs"},
                   {files[3].path, "browsers, to trust the dashboard (not secret)"}}));
  return absl::OkStatus();
}

}  // namespace

Command CredentialsCommand() {
  auto flags = std::make_shared<CredentialsFlags>();
  return {.name = "credentials",
          .summary = "Make the certificates and secrets of a secured cluster.",
          .examples = {"deme credentials --out keys",
                       "deme credentials --out keys --host lab.example.org --host 10.0.0.5"},
          .options = {{"--out", "DIR", "The folder for the files.", &flags->out, true},
                      {"--host", "NAME",
                       "A name or IP address by which browsers reach the dashboard, besides "
                       "localhost and this machine's name. Workers and clients can use any.",
                       &flags->hosts},
                      {"--days", "N", "How long the certificates are valid.", &flags->days}},
          .run = [flags] { return MakeFiles(*flags); }};
}

}  // namespace deme::cli
