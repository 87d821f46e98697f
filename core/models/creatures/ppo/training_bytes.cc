// A training as bytes: the version, the layout and the agent; in a whole state, then the seed, the
// body, the counters, the mean actor and the episodes; and last a checksum. Numbers are
// little-endian.

#include "core/models/creatures/ppo/archives.h"
#include "core/models/creatures/ppo/training.h"

namespace deme::ppo {
namespace {

template <typename Archive>
void TransferCourse(Archive& archive, const Course& course) {
  archive.Fixed(course.seed.seed);
  archive.Fixed(course.seed.replicate);
  archive.Fixed(course.settings.n_envs);
  for (const gym::Material cell : course.body.cells) archive.Fixed(cell);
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
  writer.Many(mean_actor_);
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
  for (Moments& input : agent_.inputs) input.Forget(kInheritedCount);
  agent_.returns.Forget(kInheritedCount);
  return reader.fits() && IsSound(agent_);
}

bool Training::Resume(std::string_view bytes) {
  Reader reader(bytes);
  TransferAgent(reader, agent_);
  TransferCourse(reader, course_);
  reader.One(counters_);
  reader.Many(mean_actor_);
  reader.Require(AreWithin(mean_actor_, kLargestWeight));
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
