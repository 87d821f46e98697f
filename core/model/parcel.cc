#include "core/model/parcel.h"

#include <map>
#include <mutex>
#include <utility>

#include "core/math/checksum.h"

namespace deme {
namespace {

struct HeldParcels {
  std::mutex mutex;
  std::map<std::string, std::weak_ptr<const Parcel>> by_key;
};

// Never destroyed, since a thread may outlive `main`.
HeldParcels& Held() {
  static HeldParcels& held = *new HeldParcels;
  return held;
}

}  // namespace

std::shared_ptr<const Parcel> HoldParcel(std::string bytes) {
  const std::string key(Checksum(bytes).bytes());
  const std::lock_guard lock(Held().mutex);
  std::erase_if(Held().by_key, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<const Parcel>& known = Held().by_key[key];
  std::shared_ptr<const Parcel> parcel = known.lock();
  if (!parcel) known = parcel = std::make_shared<const Parcel>(Parcel{key, std::move(bytes)});
  return parcel;
}

std::shared_ptr<const Parcel> FindParcel(const std::string& key) {
  const std::lock_guard lock(Held().mutex);
  const auto found = Held().by_key.find(key);
  return found == Held().by_key.end() ? nullptr : found->second.lock();
}

}  // namespace deme
