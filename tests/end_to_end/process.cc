#include "tests/end_to_end/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <ctime>
#include <fstream>
#include <sstream>
#include <thread>

namespace deme::testing {
namespace {

std::vector<char*> Pointers(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  for (int pause_ms = 1; !condition(); pause_ms = std::min(pause_ms + 1, 25)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
  }
  return true;
}

std::string ReadFile(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

Process::Process(const Words& command, const Launch& launch) {
  static int count = 0;
  stem_ = std::filesystem::absolute("process-" + std::to_string(++count));
  for (const std::string& word : command) name_ += word + " ";

  Words words = command;
  Words environment = launch.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    // Whoever runs the tests may have set these for a cluster of their own.
    if (!std::string_view(*entry).starts_with("DEME_")) environment.emplace_back(*entry);
  }
  const std::vector<char*> arguments = Pointers(words);
  const std::vector<char*> variables = Pointers(environment);
  const int out = open((stem_ + ".out").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  const int err = open((stem_ + ".err").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

  // The child makes only system calls, and vfork keeps gRPC's fork handlers out of it.
  id_ = vfork();
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    if (launch.max_file_bytes) {
      const rlimit limit = {*launch.max_file_bytes, *launch.max_file_bytes};
      setrlimit(RLIMIT_FSIZE, &limit);
    }
    execvpe(arguments[0], arguments.data(), variables.data());
    _exit(127);
  }
  close(out);
  close(err);
  if (id_ < 0) exit_status_ = 127;
}

Process::~Process() {
  Signal(SIGKILL);
  Wait();
  EXPECT_EQ(errors().find("Sanitizer"), std::string::npos);
  EXPECT_EQ(errors().find("runtime error:"), std::string::npos);
  if (::testing::Test::HasFailure()) {
    std::cerr << "--- " << name_ << "\n" << errors().substr(0, 4000);
  }
}

void Process::Signal(int number) {
  if (!HasExited()) kill(id_, number);
}

bool Process::HasExited() {
  if (int status = 0; !exit_status_ && waitpid(id_, &status, WNOHANG) == id_) {
    exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return exit_status_.has_value();
}

int Process::Wait() {
  Eventually([this] { return HasExited(); });
  return exit_status_.value_or(-1);
}

bool Process::Says(const std::string& text) {
  const auto said = [&] { return errors().find(text) != std::string::npos; };
  return Eventually([&] { return said() || HasExited(); }) && said();
}

double Process::CpuSeconds() const {
  clockid_t clock = 0;
  timespec time{};
  EXPECT_EQ(clock_getcpuclockid(id_, &clock), 0);
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

int64_t Process::ResidentBytes() const {
  int64_t mapped = 0;
  int64_t resident = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> mapped >> resident;
  return resident * getpagesize();
}

}  // namespace deme::testing
