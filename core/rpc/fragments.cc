#include "core/rpc/fragments.h"

#include <tuple>
#include <utility>

namespace deme::rpc {
namespace {

constexpr size_t kMaxWaitingMessages = 100'000;
constexpr size_t kMaxWaitingBytes = 2 * kMaxMessageBytes;

absl::Status TooLarge(size_t max_bytes) {
  return absl::ResourceExhaustedError(absl::StrCat("a message has over ", max_bytes, " bytes"));
}

}  // namespace

absl::StatusOr<std::string> Serialise(const google::protobuf::MessageLite& message) {
  const size_t size = message.ByteSizeLong();
  if (size > kMaxMessageBytes) return TooLarge(kMaxMessageBytes);
  std::string bytes(size, '\0');
  std::ignore = message.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(bytes.data()));
  return bytes;
}

absl::Status Outbox::Push(const google::protobuf::MessageLite& message) {
  DEME_ASSIGN_OR_RETURN(std::string serialised, Serialise(message));
  return Push(std::move(serialised));
}

absl::Status Outbox::Push(std::string serialised) {
  if (waiting_.size() >= kMaxWaitingMessages ||
      waiting_bytes_ + serialised.size() > kMaxWaitingBytes) {
    return absl::ResourceExhaustedError("the other side does not take its messages");
  }
  waiting_bytes_ += serialised.size();
  waiting_.push_back(std::move(serialised));
  return absl::OkStatus();
}

const v1::Fragment* Outbox::BeginWrite() {
  if (writing_ || waiting_.empty()) return nullptr;
  writing_ = true;
  std::string& bytes = waiting_.front();
  const size_t size = bytes.size();
  fragment_.set_data(size <= kFragmentBytes ? std::move(bytes)
                                            : bytes.substr(offset_, kFragmentBytes));
  offset_ += kFragmentBytes;
  fragment_.set_more(offset_ < size);
  if (!fragment_.more()) {
    waiting_.pop_front();
    waiting_bytes_ -= size;
    offset_ = 0;
  }
  return &fragment_;
}

absl::StatusOr<bool> Inbox::Add(v1::Fragment& fragment, google::protobuf::MessageLite& message,
                                size_t max_bytes) {
  if (bytes_.size() + fragment.data().size() > max_bytes) return TooLarge(max_bytes);
  if (bytes_.empty()) {
    bytes_.swap(*fragment.mutable_data());
  } else {
    bytes_ += fragment.data();
  }
  if (fragment.more()) return false;
  if (!message.ParseFromString(std::exchange(bytes_, {}))) {
    return absl::DataLossError("a message is malformed");
  }
  return true;
}

}  // namespace deme::rpc
