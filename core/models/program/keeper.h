#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/model/parcel.h"
#include "core/models/program/descriptor.h"

namespace deme::program {

// UNAVAILABLE, for a value of `errno`.
absl::Status CannotStart(int error);

// A child process that starts programs, one at a time, each in a new scratch folder. When a program
// ends, the keeper ends all its descendants and removes the folder. It does the same as soon as its
// socket closes, which the kernel sees to even if this process is killed.
class Keeper {
 public:
  // A program's standard input, output and error.
  using Streams = std::array<int, 3>;

  static absl::StatusOr<std::unique_ptr<Keeper>> Start();
  // Returns once the program and its descendants are gone.
  ~Keeper();

  // `files` is a serialised `v1::Program::Files`. The program before must have ended.
  absl::Status Launch(const std::vector<std::string>& arguments, const Parcel& files,
                      const Streams& streams);

  // Readable once the program has ended.
  int socket() const { return socket_.get(); }
  // Then: OK for exit status 0, UNAVAILABLE if it could not start, NOT_FOUND if it says that it
  // lacks something, and otherwise ABORTED with such as "ended with exit status 3".
  absl::Status TakeEnding();

  // What its programs and their descendants have spent since the last call. That of a running
  // program comes a little late, since it is looked up only now and then.
  double TakeCpuSeconds();

 private:
  Keeper(pid_t id, Descriptor socket) : id_(id), socket_(std::move(socket)) {}

  pid_t id_;
  Descriptor socket_;
  // The key of the files that it has.
  std::string files_key_;
  // 0 unless a program is running.
  pid_t program_ = 0;
  std::chrono::steady_clock::time_point looked_at_;
  // Of all programs that have ended, and of all that has been taken.
  double ended_cpu_seconds_ = 0;
  double taken_cpu_seconds_ = 0;
};

}  // namespace deme::program
