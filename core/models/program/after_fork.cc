#include "core/models/program/after_fork.h"

#include <dirent.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

namespace deme::program {
namespace {

// Read as the process starts, since `strerror` takes a lock.
const std::vector<std::string> kErrorTexts = [] {
  std::vector<std::string> texts;
  for (int error = 0; error <= EHWPOISON; ++error) {
    texts.push_back(std::generic_category().message(error));
  }
  return texts;
}();

}  // namespace

void CloseDescriptorsFrom(int first) {
  close(first);  // The listing needs a descriptor, and all may be taken.
  DIR* listing = opendir("/proc/self/fd");
  if (listing == nullptr) return;
  while (const dirent* entry = readdir(listing)) {
    const int descriptor = std::atoi(entry->d_name);
    if (descriptor >= first && descriptor != dirfd(listing)) close(descriptor);
  }
  closedir(listing);
}

std::string ErrorText(int error) {
  const bool known = error >= 0 && std::cmp_less(error, kErrorTexts.size());
  return known ? kErrorTexts[error] : absl::StrCat("Unknown error ", error);
}

std::string SignalName(int signal) {
  static constexpr std::pair<int, const char*> kFatal[] = {
      {SIGABRT, "ABRT"},     {SIGALRM, "ALRM"}, {SIGBUS, "BUS"},       {SIGFPE, "FPE"},
      {SIGHUP, "HUP"},       {SIGILL, "ILL"},   {SIGINT, "INT"},       {SIGKILL, "KILL"},
      {SIGPIPE, "PIPE"},     {SIGPOLL, "POLL"}, {SIGPROF, "PROF"},     {SIGPWR, "PWR"},
      {SIGQUIT, "QUIT"},     {SIGSEGV, "SEGV"}, {SIGSTKFLT, "STKFLT"}, {SIGSYS, "SYS"},
      {SIGTERM, "TERM"},     {SIGTRAP, "TRAP"}, {SIGUSR1, "USR1"},     {SIGUSR2, "USR2"},
      {SIGVTALRM, "VTALRM"}, {SIGXCPU, "XCPU"}, {SIGXFSZ, "XFSZ"}};
  for (const auto& [number, name] : kFatal) {
    if (number == signal) return absl::StrCat("SIG", name);
  }
  return "SIGRT";
}

}  // namespace deme::program
