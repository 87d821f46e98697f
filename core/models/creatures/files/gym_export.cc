#include "core/models/creatures/files/gym_export.h"

#include <zip.h>

#include <cstdint>
#include <map>
#include <memory>
#include <type_traits>
#include <vector>

#include "core/experiment/formats/node_text.h"
#include "core/models/creatures/files/rules_form.h"
#include "core/models/creatures/gym/world_file.h"
#include "core/models/creatures/rules/task_rules.h"

namespace deme {
namespace {

// Version 1.0 of NumPy's format, with the values row by row.
template <typename Number>
std::string Npy(const std::vector<Number>& values, size_t rows) {
  constexpr size_t kHeaderBytes = 118;
  std::string header = absl::StrCat("{'descr': '<", std::is_integral_v<Number> ? "i" : "f",
                                    sizeof(Number), "', 'fortran_order': False, 'shape': (", rows,
                                    ", ", values.size() / rows, "), }");
  header.resize(kHeaderBytes - 1, ' ');
  std::string bytes = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, kHeaderBytes, 0};
  bytes += header + '\n';
  return bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
}

absl::StatusOr<std::string> Zip(const std::map<std::string, std::string>& files) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_t* archive = memory ? zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr) : nullptr;
  if (archive == nullptr) return absl::InternalError("libzip could not start an archive");
  // Closing the archive gives up one reference.
  zip_source_keep(memory.get());
  bool added = true;
  for (const auto& [name, bytes] : files) {
    const zip_int64_t index = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    // 1 January 1980, so that equal bodies give equal files.
    added &= index >= 0 && zip_file_set_dostime(archive, index, 0, 0x21, 0) == 0;
  }
  zip_stat_t stat;
  if (zip_close(archive) == 0 && added && zip_source_stat(memory.get(), &stat) == 0 &&
      zip_source_open(memory.get()) == 0) {
    std::string bytes(stat.size, '\0');
    const zip_int64_t read = zip_source_read(memory.get(), bytes.data(), bytes.size());
    zip_source_close(memory.get());
    if (read == std::ssize(bytes)) return bytes;
  }
  return absl::InternalError("libzip could not write an archive");
}

}  // namespace

absl::StatusOr<std::string> RobotNpz(const voxel::Body& body) {
  std::vector<int64_t> codes;
  std::vector<int64_t> firsts;
  std::vector<int64_t> seconds;
  for (int cell = 0; cell < body.size(); ++cell) {
    codes.push_back(static_cast<int64_t>(body.cells[cell]));
    for (const auto& [down, right] : {std::pair(0, 1), std::pair(1, 0)}) {
      const voxel::Material next = body.at(cell / body.width + down, cell % body.width + right);
      if (codes.back() == 0 || next == voxel::Material::kEmpty) continue;
      firsts.push_back(cell);
      seconds.push_back(cell + down * body.width + right);
    }
  }
  firsts.insert(firsts.end(), seconds.begin(), seconds.end());
  return Zip({{"arr_0.npy", Npy(codes, body.height)}, {"arr_1.npy", Npy(firsts, 2)}});
}

std::string ActionsNpy(const evolution::Actions& actions) {
  std::vector<double> values;
  for (const std::vector<double>& step : actions)
    values.insert(values.end(), step.begin(), step.end());
  return Npy(values, actions.size());
}

std::map<std::string, std::string> TaskFiles(const gym::Scene& scene) {
  const std::string rules = input::IndentedYaml(input::RulesNode(gym::RulesOf(scene.task())));
  return {
      {"world.json", gym::WorldFile(scene.world())},
      {"rules.yaml", absl::StrCat("# For the task ", std::string(scene.task().name), "\n", rules)}};
}

}  // namespace deme
