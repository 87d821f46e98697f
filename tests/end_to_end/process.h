#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace deme::testing {

using Words = std::vector<std::string>;

// Polls until `condition` holds. False if that takes far longer than any loaded machine needs.
bool Eventually(const std::function<bool()>& condition);

// Empty if the file is missing.
std::string ReadFile(const std::filesystem::path& file);

struct Launch {
  // Each is NAME=VALUE.
  Words environment;
  // Writes past this size fail, as on a full disk.
  std::optional<uint64_t> max_file_bytes;
};

// A child process whose output goes to files in the working directory. It dies with this object,
// or with this process.
class Process {
 public:
  explicit Process(const Words& command, const Launch& launch = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const { return id_; }
  void Signal(int number);
  bool HasExited();
  // Its exit status; 128 plus the signal that ended it; or -1 if it does not end.
  int Wait();

  std::string out() const { return ReadFile(stem_ + ".out"); }
  std::string errors() const { return ReadFile(stem_ + ".err"); }
  // Whether `text` comes to appear on its standard error.
  bool Says(const std::string& text);

  double CpuSeconds() const;
  int64_t ResidentBytes() const;

 private:
  std::string name_;
  std::string stem_;
  pid_t id_;
  std::optional<int> exit_status_;
};

}  // namespace deme::testing
