#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/math/watch.h"
#include "core/model/parcel.h"
#include "core/models/program/descriptor.h"
#include "core/models/program/keeper.h"
#include "core/models/program/protocol.h"

namespace deme::program {

struct Question {
  std::vector<std::string> arguments;
  const Parcel& files;
  std::string request;
  bool reuse = false;
  // Whether an answer may be stuck in a buffer of the user's own code.
  bool must_flush = false;
  // A function is loaded before any request, so what it lacks says nothing of one.
  bool is_function = false;
  double timeout_seconds = 0;
};

// A keeper, and the program that it has running, if any. One thread uses it at a time.
class Process {
 public:
  // Starts the program unless it is still there. Gives ABORTED, with the cause and the end of the
  // log, if the run fails, and CANCELLED once `watch.Pulse()` is false. Either ends the program.
  // UNAVAILABLE means that it could not start here, which says nothing of the request.
  absl::StatusOr<Answer> Ask(const Question& question, Watch& watch);

  // Whether a program is waiting for another request.
  bool is_running() const { return running_; }

 private:
  // What has come of the present request.
  struct Reply {
    std::optional<Answer> answer;
    std::string open_line;
    std::string log_tail;
    size_t log_bytes = 0;
  };

  absl::Status Launch(const Question& question);
  absl::Status Converse(const Question& question, Watch& watch);
  // Waits a moment for anything to happen, and deals with it.
  absl::Status Exchange(std::string_view& unsent);
  absl::Status TakeEnding();
  void Stop();

  // These two give whether the stream had anything.
  absl::StatusOr<bool> ReadOutput();
  absl::StatusOr<bool> ReadErrors();
  std::string_view Read(Descriptor& stream);
  absl::Status TakeLine();
  absl::Status Log(std::string_view text);
  std::string LogText();

  std::unique_ptr<Keeper> keeper_;
  bool running_ = false;
  Descriptor input_;
  // While this end is open too, writing to a program that has ended raises no SIGPIPE.
  Descriptor input_reader_;
  Descriptor output_;
  Descriptor errors_;
  Reply reply_;
  std::array<char, 1 << 16> buffer_;
};

}  // namespace deme::program
