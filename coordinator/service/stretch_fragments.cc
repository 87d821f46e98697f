#include "coordinator/service/stretch_fragments.h"

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <string>
#include <string_view>

#include "core/rpc/fragments.h"

namespace deme {
namespace {

// What makes a stretch of `size` bytes a `v1::JobPart`.
std::string JobPartHeader(size_t size) {
  constexpr uint8_t kLengthDelimited = 2;
  std::array<uint8_t, 11> header = {v1::JobPart::kStretchFieldNumber << 3 | kLengthDelimited};
  return {header.data(),
          google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(size, &header[1])};
}

}  // namespace

absl::Status WriteStretchFragments(const StretchSource& results,
                                   const std::function<bool(const v1::Fragment&)>& write) {
  v1::Fragment fragment;
  std::string& data = *fragment.mutable_data();
  return results.Export([&](std::string_view bytes, size_t first_byte, size_t size) {
    if (first_byte == 0) data = JobPartHeader(size);
    const bool ends_stretch = first_byte + bytes.size() == size;
    while (!bytes.empty()) {
      const std::string_view taken = bytes.substr(0, rpc::kFragmentBytes - data.size());
      data += taken;
      bytes.remove_prefix(taken.size());
      fragment.set_more(!ends_stretch || !bytes.empty());
      if (fragment.more() && data.size() < rpc::kFragmentBytes) break;
      if (!write(fragment)) return absl::CancelledError("the call has ended");
      data.clear();
    }
    return absl::OkStatus();
  });
}

}  // namespace deme
