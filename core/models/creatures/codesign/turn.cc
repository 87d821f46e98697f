#include "core/models/creatures/codesign/turn.h"

#include "core/models/creatures/ppo/archives.h"

namespace deme::codesign {
namespace {

constexpr uint8_t kSlipVersion = 1;

template <typename Archive, typename SomeSlip>
void TransferSlip(Archive& archive, SomeSlip& slip) {
  archive.Fixed(kSlipVersion);
  archive.One(slip.errand);
  archive.One(slip.aim);
  archive.One(slip.cohort);
  archive.One(slip.bar);
  archive.One(slip.teaching);
  archive.One(slip.hopes);
  archive.One(slip.score);
  archive.One(slip.luck);
}

}  // namespace

Allowance::Allowance(const gym::Scene& scene)
    : total_(std::clamp(8192.0, 10.0 * scene.task().steps, 28.0 * scene.task().steps)) {
  constexpr size_t kCellsOfBareStep = 14;
  size_t cells = kCellsOfBareStep;
  std::vector<gym::Object> objects = AddedObjects(scene.task(), Draw(scene.task(), Random({}, 0)));
  objects.insert(objects.end(), scene.world().objects.begin(), scene.world().objects.end());
  for (const gym::Object& object : objects) {
    cells += std::ranges::count_if(object.grid.cells, [](gym::Material material) {
      return material != gym::Material::kEmpty && material != gym::Material::kFixed;
    });
  }
  overhead_ = static_cast<double>(cells);
}

double Allowance::CostOf(const gym::Grid& body) const {
  const auto room = static_cast<double>(body.cells.size());
  const auto empty = static_cast<double>(std::ranges::count(body.cells, gym::Material::kEmpty));
  return (overhead_ + room - empty) / (overhead_ + 0.75 * room);
}

std::string Slip::Bytes() const {
  ppo::Writer writer;
  TransferSlip(writer, *this);
  if (agent) TransferAgent(writer, *agent);
  return writer.Sealed();
}

std::optional<Slip> Slip::In(std::string_view bytes, const ppo::Layout& layout) {
  ppo::Reader reader(bytes);
  Slip slip;
  TransferSlip(reader, slip);
  reader.Require(slip.aim <= kAims.back() && std::isfinite(slip.luck) && slip.teaching.IsSound() &&
                 std::ranges::all_of(slip.hopes, &Tally::IsSound) && slip.score.IsSound());
  if (slip.trains()) {
    TransferAgent(reader, slip.agent.emplace(layout));
    reader.Require(IsSound(*slip.agent));
  }
  if (!reader.fits() || !reader.at_end() || slip.errand > Errand::kTrain) return std::nullopt;
  return slip;
}

Design DesignOf(const voxel::Genome& genome, const ppo::Layout& layout) {
  return {evolution::GridOf(genome.body), ppo::Policy::In(layout, genome.weights).routine};
}

voxel::Genome WithDesign(const voxel::Genome& genome, const Design& design,
                         const ppo::Layout& layout) {
  ppo::Policy policy = ppo::Policy::In(layout, genome.weights);
  policy.routine = design.routine;
  return {evolution::BodyOf(design.body), policy.Numbers()};
}

}  // namespace deme::codesign
