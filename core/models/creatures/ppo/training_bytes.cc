// A training as bytes: the version, the layout and the agent; in a whole state, then the seed, the
// body, the counters and the episodes; and last a checksum. Numbers are little-endian.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "core/math/checksum.h"
#include "core/models/creatures/ppo/training.h"

namespace deme::ppo {
namespace {

constexpr uint8_t kTrainingVersion = 1;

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

  std::string Sealed() const { return bytes_ + std::string(Checksum(bytes_).bytes()); }

 private:
  std::string bytes_;
};

class Reader {
 public:
  explicit Reader(std::string_view sealed)
      : rest_(sealed.substr(0, sealed.size() - std::min(sealed.size(), CourseHash::kSize))),
        fits_(Checksum(rest_).bytes() == sealed.substr(rest_.size())) {}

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

template <typename Archive>
void TransferCourse(Archive& archive, const Course& course) {
  archive.Fixed(course.seed.seed);
  archive.Fixed(course.seed.replicate);
  archive.Fixed(course.settings.n_envs);
  for (const gym::Material cell : course.body.cells) archive.Fixed(cell);
}

bool IsSound(const Agent& agent) {
  const auto is_weight = [](float number) { return std::abs(number) <= kLargestWeight; };
  const auto is_square = [](double number) { return number >= 0 && std::isfinite(number); };
  const auto is_power = [](double number) { return number >= 0 && number <= 1; };
  const auto is_normaliser = [&](const Moments& moments) {
    return is_square(moments.count) && std::isfinite(moments.mean) && is_square(moments.variance);
  };
  return std::ranges::all_of(agent.parameters, is_weight) &&
         std::ranges::all_of(agent.first_moments, is_weight) &&
         std::ranges::all_of(agent.second_moments, is_square) && is_power(agent.beta1_power) &&
         is_power(agent.beta2_power) && std::ranges::all_of(agent.inputs, is_normaliser) &&
         is_normaliser(agent.returns);
}

}  // namespace

std::string Training::Bequest() const {
  Writer writer;
  TransferAgent(writer, agent_);
  return writer.Sealed();
}

std::string Training::Save() const {
  Writer writer;
  TransferAgent(writer, agent_);
  TransferCourse(writer, course_);
  writer.One(counters_);
  for (const Environment& environment : environments_) {
    const std::string episode = environment.episode().Save();
    writer.One(environment.notes());
    writer.Many(environment.actions());
    writer.One(uint64_t{episode.size()});
    writer.Many(episode);
  }
  return writer.Sealed();
}

bool Training::Inherit(std::string_view bytes) {
  Reader reader(bytes);
  TransferAgent(reader, agent_);
  for (Moments& input : agent_.inputs) input.count = std::min(input.count, kInheritedCount);
  agent_.returns.count = std::min(agent_.returns.count, kInheritedCount);
  return reader.fits() && IsSound(agent_);
}

bool Training::Resume(std::string_view bytes) {
  Reader reader(bytes);
  TransferAgent(reader, agent_);
  TransferCourse(reader, course_);
  reader.One(counters_);
  for (Environment& environment : environments_) {
    Environment::Notes notes;
    uint64_t size = 0;
    reader.One(notes);
    reader.Many(environment.actions());
    reader.One(size);
    if (!environment.Restore(notes, reader.Take(size))) return false;
  }
  return reader.fits() && reader.at_end() && IsSound(agent_) && counters_.steps >= 0;
}

}  // namespace deme::ppo
