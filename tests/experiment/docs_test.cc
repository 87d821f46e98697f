#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "absl/strings/str_split.h"
#include "core/base/number_text.h"
#include "core/experiment/formats/decimal.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/formats/wording.h"
#include "core/experiment/input_limits.h"
#include "core/experiment/schema.h"
#include "core/model/registry.h"
#include "core/models/creatures/voxel/terrain.h"
#include "core/models/ecosystem/files/schema.h"
#include "tests/experiment/reading.h"

namespace deme::testing {
namespace {

std::string Figure(double number) {
  std::string text = input::Decimal::Parse(NumberText(number))->Text();
  if (number < 1e4 || text.find('e') != text.npos) return text;
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string Values(const KeyInfo& key) {
  if (key.choices.size() > 10) return absl::StrCat("one of ", key.choices.size(), " names");
  if (!key.choices.empty()) return input::ListOf(key.choices, "or");
  if (key.max_items) return absl::StrCat(key.type, ", at most ", Figure(*key.max_items));
  if (key.min && key.max)
    return absl::StrCat(key.type, ", ", Figure(*key.min), " to ", Figure(*key.max));
  std::string text = key.type;
  if (key.min) text += ", from " + Figure(*key.min);
  if (key.above) text += ", above " + Figure(*key.above);
  return key.max ? text + " to " + Figure(*key.max) : text;
}

// A model's name or `optimize`, or "general". The keys of each physics have a table to themselves.
std::string TableOf(const std::string& path) {
  static const std::map<std::string, std::set<std::string>> kKeysOfPhysics = {
      {"tasks", {"task", "brain", "worlds", "world", "rules", "give_up", "ppo", "evogym_ga"}},
      {"own physics",
       {"terrain", "terrain_score", "physics", "objective", "settle_time", "trial_time",
        "ground_senses"}}};
  const std::vector<std::string> steps = absl::StrSplit(path, '.');
  const bool is_model = std::ranges::count(AllModels(), steps[0], &Model::name) > 0;
  if (steps.size() == 1 || !(is_model || steps[0] == "optimize")) return "general";
  for (const auto& [physics, keys] : kKeysOfPhysics) {
    if (steps[0] == "evolution" && keys.contains(steps[1])) return physics;
  }
  return steps[0];
}

std::string KeyTable(const std::string& name) {
  std::string table = "| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |\n";
  for (const KeyInfo& key : ExperimentKeys()) {
    // The row of `episode.rules` refers to `evolution.rules`.
    if (TableOf(key.path) != name || key.path.starts_with("episode.rules.")) continue;
    std::string usual = key.path == "name"          ? "the file's name"
                        : key.default_value.empty() ? ""
                                                    : "`" + key.default_value + "`";
    if (!key.formerly.empty()) absl::StrAppend(&usual, "; formerly `", key.formerly, "`");
    absl::StrAppend(&table, "| `", key.path.substr(name == "general" ? 0 : key.path.find('.') + 1),
                    "` | ", Values(key), " | ", usual, " | ",
                    key.doc.empty() ? "One entry of the above." : key.doc, " |\n");
  }
  return table;
}

std::string LimitTable() {
  std::string table = "| What | At most |\n| --- | --- |\n";
  for (const auto& [what, limit] : std::vector<std::pair<const char*, double>>{
           {"MiB in a YAML file", input::kMaxYamlBytes >> 20},
           {"MiB in a JSON or CSV file", input::kMaxFileBytes >> 20},
           {"MiB in a NumPy array, unpacked", input::kMaxArrayBytes >> 20},
           {"Levels of nesting", input::kMaxDepth},
           {"Values in a file", input::kMaxFileValues},
           {"Values that aliases add", input::kMaxAliasValues},
           {"Values in an experiment, with the files that it names", input::kMaxExperimentValues},
           {"Bytes in a key or a name", input::kMaxTextBytes},
           {"Letters in a species' name", kMaxSpeciesNameBytes},
           {"Cells along a world's side", voxel::kMaxWorldSide},
           {"Cells in a world", voxel::kMaxWorldCells},
           {"Different keys in `conditions`", input::kMaxConditionKeys},
           {"Conditions", input::kMaxConditions},
           {"Runs", input::kMaxRuns}}) {
    absl::StrAppend(&table, "| ", what, " | ", Figure(limit), " |\n");
  }
  return table;
}

void ExpectTable(const std::string& file, const std::string& name, const std::string& table) {
  std::string page = *input::ReadBytes(file);
  const std::string mark = absl::StrCat("<!-- table: ", name, " -->\n");
  ASSERT_THAT(page, HasSubstr(mark));
  const size_t start = page.find(mark) + mark.size();
  const size_t size = page.find("<!-- end -->", start) - start;
  if (std::getenv("DEME_UPDATE_DOCS") != nullptr) {
    std::ofstream(file) << page.replace(start, size, table);
  } else {
    EXPECT_EQ(page.substr(start, size), table) << "Run this test with DEME_UPDATE_DOCS=1.";
  }
}

TEST(ExperimentDocs, TablesAreThoseOfTheSchema) {
  std::set<std::string> names;
  for (const KeyInfo& key : ExperimentKeys()) names.insert(TableOf(key.path));
  for (const std::string& name : names) {
    ExpectTable(name == "own physics" ? "docs/own-physics.md" : "docs/keys.md", name,
                KeyTable(name));
  }
  ExpectTable("docs/experiments.md", "limits", LimitTable());
}

TEST(ExperimentDocs, ExamplesAreValid) {
  std::string pages;
  for (const char* name : {"experiments", "keys", "bodies", "search", "budgets", "rules",
                           "own-physics", "ecosystem"}) {
    pages += *input::ReadBytes(absl::StrCat("docs/", name, ".md"));
  }
  const std::vector<std::string> parts = absl::StrSplit(pages, "```");
  Files files;
  std::vector<std::string> experiments;
  for (const std::string& part : parts) {
    if (part.starts_with("csv\n")) files["conditions.csv"] = part.substr(4);
    if (part.starts_with("yaml\n")) experiments.push_back(part.substr(5));
  }
  EXPECT_GT(experiments.size(), 5);
  for (const std::string& text : experiments) EXPECT_NO_THROW(Read(text, files)) << text;
}

TEST(Examples, AllAreValid) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator("examples")) {
    if (file.path().extension() != ".yaml") continue;
    const absl::StatusOr<Design> design = ReadExperimentFile(file.path());
    EXPECT_TRUE(design.ok()) << design.status();
    ++count;
  }
  EXPECT_GE(count, 12);
  EXPECT_EQ(ReadExperimentFile("examples/share-sweep.yaml")->TotalRuns(), 11 * 11 * 200);
}

}  // namespace
}  // namespace deme::testing
