#include "core/models/program/scratch.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <system_error>
#include <vector>

#include "core/math/checksum.h"
#include "core/models/program/files.h"
#include "core/models/program/launch.h"

namespace deme::program {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUniquePart = "XXXXXX";

// A scratch folder's path, but for its unique part. It differs by machine, since locks on a shared
// disk may not reach from one to another.
fs::path ScratchPrefix() {
  const char* chosen = std::getenv("TMPDIR");
  const fs::path root = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::error_code error;
  const fs::path real = fs::canonical(root, error);
  std::array<char, 256> machine{};
  gethostname(machine.data(), machine.size() - 1);
  return (error ? root : real) /
         absl::StrCat("deme-program-", Hex(Checksum(machine.data()).bytes()).substr(0, 8), "-");
}

bool WriteFile(const fs::path& path, std::string_view bytes) {
  // Any of the files may be the program.
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700));
  while (file.get() >= 0 && !bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return file.get() >= 0;
}

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

// If it is locked or very deep, the folders within it move to its top, where their paths are short.
void RemoveTree(const fs::path& root) {
  std::error_code error;
  fs::remove_all(root, error);
  if (!error) return;
  chmod(root.c_str(), 0700);
  std::vector<fs::path> folders = {root};
  for (size_t i = 0; i < folders.size(); ++i) {
    for (const fs::path& path : EntriesOf(folders[i])) {
      if (unlink(path.c_str()) == 0 || errno != EISDIR) continue;
      chmod(path.c_str(), 0700);
      std::string top = (root / kUniquePart).string();
      if (i == 0) {
        folders.push_back(path);
      } else if (mkdtemp(top.data()) != nullptr) {
        rename(path.c_str(), top.c_str());
        folders.emplace_back(top);
      }
    }
    if (i > 0) rmdir(folders[i].c_str());
  }
  rmdir(root.c_str());
}

Descriptor OpenFolder(const fs::path& folder) {
  return Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

Scratch::~Scratch() {
  if (!path_.empty()) RemoveTree(path_);
}

absl::Status Scratch::Create(const v1::Program::Files& files) {
  static const fs::path prefix = ScratchPrefix();
  // Until the folder is locked, another worker may take it for abandoned.
  do {
    std::string name = prefix.string().append(kUniquePart);
    if (mkdtemp(name.data()) == nullptr) {
      const int error = errno;
      return SystemFailure("no folder can be made in " + prefix.parent_path().string(), error);
    }
    path_ = name;
    lock_ = OpenFolder(path_);
    flock(lock_.get(), LOCK_SH);
  } while (access(path_.c_str(), F_OK) != 0 && errno == ENOENT);
  std::error_code error;
  for (const v1::Program::File& file : files.files()) {
    if (!StaysInFolder(file.name())) return SystemFailure(file.name(), EPERM);
    const fs::path path = path_ / file.name();
    if (path.parent_path() != path_) fs::create_directories(path.parent_path(), error);
    if (!WriteFile(path, file.content())) return SystemFailure(file.name(), errno);
  }
  return absl::OkStatus();
}

void ClearAbandonedScratch() {
  const fs::path prefix = ScratchPrefix();
  for (const fs::path& path : EntriesOf(prefix.parent_path())) {
    if (!path.native().starts_with(prefix.native())) continue;
    const Descriptor folder = OpenFolder(path);
    struct stat facts{};
    if (fstat(folder.get(), &facts) != 0 || facts.st_uid != geteuid() ||
        flock(folder.get(), LOCK_EX | LOCK_NB) != 0) {
      continue;
    }
    EndProcessesOf(path);
    RemoveTree(path);
  }
}

std::string WithoutScratchPaths(std::string text) {
  const std::string prefix = ScratchPrefix();
  for (size_t at = 0; (at = text.find(prefix, at)) != text.npos;) {
    text.replace(at, prefix.size() + kUniquePart.size(), ".");
    if (text.compare(at, 2, "./") == 0) text.erase(at, 2);
  }
  return text;
}

}  // namespace deme::program
