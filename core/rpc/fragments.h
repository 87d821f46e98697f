#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "core/base/status.h"
#include "deme/v1/service.pb.h"

namespace deme::rpc {

// Each is a sign of life, so one must cross even a slow link in a few seconds.
inline constexpr size_t kFragmentBytes = size_t{64} << 10;
// Of a task, a result or a stretch. Protocol Buffers allow little more.
inline constexpr size_t kMaxMessageBytes = 2'000'000'000;
// Of a client's request, which is not sent in fragments.
inline constexpr int kMaxRequestBytes = 64 << 20;

// Fails if the message is too large.
absl::StatusOr<std::string> Serialise(const google::protobuf::MessageLite& message);

// The messages that wait for a stream, on which only one write may be under way. Not thread-safe.
class Outbox {
 public:
  // Fails if the message is too large, or if too much is waiting already.
  absl::Status Push(const google::protobuf::MessageLite& message);
  absl::Status Push(std::string serialised);

  // The fragment to write now, valid until `EndWrite`. Null if none waits or one is being written.
  const v1::Fragment* BeginWrite();
  void EndWrite() { writing_ = false; }

 private:
  std::deque<std::string> waiting_;
  size_t waiting_bytes_ = 0;
  // How much of the first waiting message has gone.
  size_t offset_ = 0;
  v1::Fragment fragment_;
  bool writing_ = false;
};

// Puts messages together again.
class Inbox {
 public:
  // True if `fragment`, which is used up, was the last of `message`.
  absl::StatusOr<bool> Add(v1::Fragment& fragment, google::protobuf::MessageLite& message,
                           size_t max_bytes = kMaxMessageBytes);

 private:
  std::string bytes_;
};

}  // namespace deme::rpc
