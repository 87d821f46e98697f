#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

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

constexpr char kPage[] = "docs/experiments.md";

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

// Of the keys within a model or `optimize` or, for an empty name, of all others.
std::string KeyTable(const std::string& model) {
  std::string table = "| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |\n";
  for (const KeyInfo& key : ExperimentKeys()) {
    const bool in_model = key.path.starts_with("optimize.") ||
                          std::ranges::any_of(AllModels(), [&](const Model* one) {
                            return key.path.starts_with(one->name + ".");
                          });
    if (model.empty() ? in_model : !key.path.starts_with(model + ".")) continue;
    std::string usual = key.path == "name"          ? "the file's name"
                        : key.default_value.empty() ? ""
                                                    : "`" + key.default_value + "`";
    if (!key.formerly.empty()) absl::StrAppend(&usual, "; formerly `", key.formerly, "`");
    absl::StrAppend(&table, "| `", key.path.substr(in_model ? model.size() + 1 : 0), "` | ",
                    Values(key), " | ", usual, " | ",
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

TEST(ExperimentDocs, TablesAreThoseOfTheSchema) {
  std::string page = *input::ReadBytes(kPage);
  const bool update = std::getenv("DEME_UPDATE_DOCS") != nullptr;
  for (const auto& [name, table] :
       std::map<std::string, std::string>{{"general", KeyTable("")},
                                          {"ecosystem", KeyTable("ecosystem")},
                                          {"evolution", KeyTable("evolution")},
                                          {"episode", KeyTable("episode")},
                                          {"program", KeyTable("program")},
                                          {"optimize", KeyTable("optimize")},
                                          {"limits", LimitTable()}}) {
    const std::string mark = absl::StrCat("<!-- table: ", name, " -->\n");
    ASSERT_THAT(page, HasSubstr(mark));
    const size_t start = page.find(mark) + mark.size();
    const size_t size = page.find("<!-- end -->", start) - start;
    if (update) {
      page.replace(start, size, table);
    } else {
      EXPECT_EQ(page.substr(start, size), table) << "Run this test with DEME_UPDATE_DOCS=1.";
    }
  }
  if (update) std::ofstream(kPage) << page;
}

TEST(ExperimentDocs, ExamplesAreValid) {
  const std::vector<std::string> parts = absl::StrSplit(*input::ReadBytes(kPage), "```");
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
