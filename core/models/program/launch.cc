#include "core/models/program/launch.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "core/models/program/after_fork.h"
#include "core/models/program/descriptor.h"

namespace deme::program {
namespace {

namespace fs = std::filesystem;

// This process's, without what is deme's own or its service manager's.
std::vector<std::string> Environment(const fs::path& folder) {
  // One thread stands for one core; Python's log must not be lost, nor its sets change order.
  std::map<std::string, std::string> values = {
      {"OMP_NUM_THREADS", "1"}, {"PYTHONUNBUFFERED", "1"}, {"PYTHONHASHSEED", "0"}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::pair<std::string, std::string> both =
        absl::StrSplit(*entry, absl::MaxSplits('=', 1));
    if (!both.first.starts_with("DEME_")) values[both.first] = both.second;
  }
  values.erase("CREDENTIALS_DIRECTORY");
  values.erase("NOTIFY_SOCKET");
  values["PWD"] = values["TMPDIR"] = folder.string();
  std::vector<std::string> environment;
  for (const auto& [name, value] : values) environment.push_back(absl::StrCat(name, "=", value));
  return environment;
}

std::vector<char*> Pointers(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Among the job's files, and then on the PATH. `execvp` would hand what it cannot run to a shell.
absl::StatusOr<fs::path> FindProgram(const std::string& name, const fs::path& folder) {
  std::error_code ignored;
  if (absl::StrContains(name, '/') || fs::is_regular_file(folder / name, ignored))
    return folder / name;
  const char* path = std::getenv("PATH");
  const std::string places = path != nullptr ? path : "/usr/bin:/bin";
  for (const absl::string_view place : absl::StrSplit(places, ':')) {
    const fs::path candidate = folder / std::string(place) / name;
    if (access(candidate.c_str(), X_OK) == 0 && fs::is_regular_file(candidate, ignored)) {
      return candidate;
    }
  }
  return absl::AbortedError(
      absl::StrCat("`", name, "` is neither among its files nor on the PATH"));
}

// Gives -1 and sets errno if the program does not start. `posix_spawn` is as quick, but cannot ask
// for the program to be killed along with its keeper.
[[gnu::noinline]] pid_t StartChild(const char* file, char* const* arguments,
                                   char* const* environment, const char* folder,
                                   const std::array<int, 3>& streams) {
  sigset_t none;
  sigemptyset(&none);
  volatile int error = 0;
  const pid_t child = vfork();
  if (child == 0) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(streams[0], STDIN_FILENO);
    dup2(streams[1], STDOUT_FILENO);
    dup2(streams[2], STDERR_FILENO);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (chdir(folder) == 0) execve(file, arguments, environment);
    error = errno;
    _exit(127);
  }
  if (error == 0) return child;
  waitpid(child, nullptr, 0);
  errno = error;
  return -1;
}

// Field `number` of a process's stat file, counted as in proc(5), and those after it; all 0 if the
// process is gone.
template <size_t kCount>
std::array<int64_t, kCount> StatFields(pid_t process, size_t number) {
  const Descriptor file(
      open(absl::StrCat("/proc/", process, "/stat").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 512> start{};
  std::array<int64_t, kCount> values{};
  if (read(file.get(), start.data(), start.size() - 1) <= 0) return values;
  // The second field is a name in brackets, which may have any character.
  const char* name_end = std::strrchr(start.data(), ')');
  const std::vector<std::string> fields = absl::StrSplit(name_end != nullptr ? name_end : "", ' ');
  for (size_t i = 0; i < kCount && number - 2 + i < fields.size(); ++i) {
    values[i] = std::atoll(fields[number - 2 + i].c_str());
  }
  return values;
}

constexpr size_t kParentField = 4;
constexpr size_t kTerminalField = 7;
constexpr size_t kFirstTimeField = 14;

std::vector<pid_t> AllProcesses() {
  std::vector<pid_t> ids;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (pid_t id = 0; absl::SimpleAtoi(entry->path().filename().string(), &id)) ids.push_back(id);
  }
  return ids;
}

// A program's descendants keep its TMPDIR, or else mostly its current folder. Somebody who is
// looking into that folder has a terminal.
bool CameFrom(pid_t process, const fs::path& folder) {
  const fs::path facts = absl::StrCat("/proc/", process);
  std::ifstream environment(facts / "environ");
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (entry == "TMPDIR=" + folder.string()) return true;
  }
  std::error_code gone;
  return (fs::read_symlink(facts / "cwd", gone) / "")
             .native()
             .starts_with((folder / "").native()) &&
         StatFields<1>(process, kTerminalField)[0] == 0;
}

}  // namespace

absl::Status SystemFailure(const std::string& what, int error) {
  return absl::AbortedError(absl::StrCat(what, ": ", ErrorText(error)));
}

absl::StatusOr<pid_t> Spawn(std::vector<std::string> arguments, const fs::path& folder,
                            const std::array<int, 3>& streams) {
  DEME_ASSIGN_OR_RETURN(const fs::path file, FindProgram(arguments.front(), folder));
  std::vector<std::string> environment = Environment(folder);
  const pid_t child = StartChild(file.c_str(), Pointers(arguments).data(),
                                 Pointers(environment).data(), folder.c_str(), streams);
  if (child >= 0) return child;
  const int error = errno;
  const std::string name = absl::StrCat("`", arguments.front(), "`");
  if (error == ENOENT && access(file.c_str(), F_OK) == 0) {
    return absl::AbortedError("the interpreter that " + name +
                              " names is missing, or its first line ends in a carriage return");
  }
  if (error == ENOEXEC) {
    return absl::AbortedError(name + " is not a program for this machine, nor starts with #!");
  }
  struct statvfs disk{};
  if (error == EACCES && statvfs(file.c_str(), &disk) == 0 && (disk.f_flag & ST_NOEXEC) != 0) {
    return absl::AbortedError(name +
                              " is on a disk that is mounted `noexec`; if it is one of the job's "
                              "files, give the worker another TMPDIR");
  }
  return SystemFailure(name, error);
}

double CpuSecondsOf(pid_t process) {
  const auto [user, system, child_user, child_system] = StatFields<4>(process, kFirstTimeField);
  return static_cast<double>(user + system + child_user + child_system) /
         static_cast<double>(sysconf(_SC_CLK_TCK));
}

void EndDescendants() {
  while (true) {
    const pid_t reaped = waitpid(-1, nullptr, WNOHANG);
    if (reaped < 0) return;
    if (reaped > 0) continue;
    bool killed = false;
    for (const pid_t id : AllProcesses()) {
      if (StatFields<1>(id, kParentField)[0] != getpid()) continue;
      // Its whole group at once, which is within a session that a program began.
      if (const pid_t group = getpgid(id); group > 1 && group != getpid()) kill(-group, SIGKILL);
      killed |= kill(id, SIGKILL) == 0;
    }
    // What has become another user's is out of reach.
    if (!killed) return;
    waitpid(-1, nullptr, 0);
  }
}

void EndProcessesOf(const fs::path& folder) {
  // One that is killed may just have started another.
  std::set<pid_t> killed;
  for (size_t before = SIZE_MAX; std::exchange(before, killed.size()) != killed.size();) {
    for (const pid_t id : AllProcesses()) {
      if (id != getpid() && CameFrom(id, folder) && kill(id, SIGKILL) == 0) killed.insert(id);
    }
  }
}

}  // namespace deme::program
