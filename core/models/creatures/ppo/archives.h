#pragma once

// Plain values as little-endian bytes with a checksum, which are the same on every machine and may
// be hashed. One function template can describe a format for both classes.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/math/seal.h"
#include "core/models/creatures/ppo/agent.h"

namespace deme::ppo {

inline constexpr uint8_t kTrainingVersion = 1;

// What these two take must have no padding.
class Writer {
 public:
  template <typename Value>
  void One(const Value& value) {
    Many(std::span(&value, 1));
  }
  template <typename Values>
  void Many(const Values& values) {
    const auto raw = std::as_bytes(std::span(values));
    bytes_.append(reinterpret_cast<const char*>(raw.data()), raw.size());
  }
  // For what a reader knows already, and compares.
  template <typename Value>
  void Fixed(const Value& value) {
    One(value);
  }

  std::string Sealed() const { return WithSeal(bytes_); }

 private:
  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view sealed) {
    const std::optional<std::string_view> bytes = WithoutSeal(sealed);
    rest_ = bytes.value_or("");
    fits_ = bytes.has_value();
  }

  std::string_view Take(size_t size) {
    fits_ = fits_ && size <= rest_.size();
    const std::string_view taken = rest_.substr(0, fits_ ? size : 0);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  template <typename Value>
  void One(Value& value) {
    Many(std::span(&value, 1));
  }
  template <typename Values>
  void Many(Values&& values) {
    const auto raw = std::as_writable_bytes(std::span(values));
    Take(raw.size()).copy(reinterpret_cast<char*>(raw.data()), raw.size());
  }
  template <typename Value>
  void Fixed(const Value& expected) {
    Value value = expected;
    One(value);
    fits_ = fits_ && value == expected;
  }

  // For what the format allows in the values just read.
  void Require(bool holds) { fits_ = fits_ && holds; }

  bool fits() const { return fits_; }
  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
  bool fits_;
};

template <typename Archive, typename SomeAgent>
void TransferAgent(Archive& archive, SomeAgent& agent) {
  archive.Fixed(kTrainingVersion);
  archive.Fixed(agent.layout);
  archive.Many(agent.parameters);
  archive.Many(agent.first_moments);
  archive.Many(agent.second_moments);
  archive.One(agent.beta1_power);
  archive.One(agent.beta2_power);
  archive.Many(agent.inputs);
  archive.One(agent.returns);
}

}  // namespace deme::ppo
