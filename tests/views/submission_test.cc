#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "core/experiment/formats/encoding.h"
#include "core/experiment/reader.h"
#include "core/views/cluster_views.h"

namespace deme::views {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

json Bytes(const std::string& bytes) { return {{"base64", absl::Base64Escape(bytes)}}; }

absl::StatusOr<Submission> Read(const json& request) { return ReadSubmission(request.dump()); }

json FaultIn(const json& request) { return json::parse(FaultView(Read(request).status())); }

TEST(Submission, GivesTheReaderEachFilesBytes) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string("ecosystem: {}\nconditions: c.csv")) utf16 += {letter, '\0'};
  const absl::StatusOr<Submission> read =
      Read({{"experiment", Bytes(utf16)},
            {"file_name", "study.yaml"},
            {"files", {{"c.csv", Bytes("name,ecosystem.food\ncafé,7\n")}}}});
  ASSERT_TRUE(read.ok()) << read.status();
  EXPECT_EQ(read->design.experiment().name(), "study");
  EXPECT_THAT(read->design.Cells(0), ElementsAre("café", "7"));
  EXPECT_EQ(json::parse(*TextView(utf16))["text"], "ecosystem: {}\nconditions: c.csv");
}

TEST(Submission, FindsAnUploadWhateverFolderNamesIt) {
  for (const std::string path : {"c.csv", "./c.csv", "data/c.csv", "../data/c.csv", "/a/c.csv"}) {
    const absl::StatusOr<Submission> read =
        Read({{"experiment", "ecosystem: {}\nconditions: " + path},
              {"files", {{"c.csv", "ecosystem.food\n7\n"}}}});
    ASSERT_TRUE(read.ok()) << read.status();
    EXPECT_THAT(read->design.Cells(0), ElementsAre("7"));
  }
}

TEST(Submission, NeverTakesOneUploadForTwoFiles) {
  for (const std::string paths : {"a/b.txt, c/b.txt", "b.txt, c/b.txt", "c/b.txt, b.txt"}) {
    json request = {{"experiment", "evolution: {}\nsweep: {evolution.body: [" + paths + "]}"},
                    {"files", {{"b.txt", "3 3\n4 4\n"}}}};
    EXPECT_EQ(FaultIn(request)["missing_file"], "c/b.txt");
    request["files"]["c/b.txt"] = "3 3\n3 3\n";
    EXPECT_TRUE(Read(request).ok()) << paths;
  }
}

TEST(Submission, OfAFormLosesOnlyTheKeysThatHaveNoEffect) {
  const json evolution = {{"task", "Walker-v0"},
                          {"algorithm", "afpo"},
                          {"elites", "7"},
                          {"population", "9"},
                          {"terrain", {{"kind", "bumps"}}}};
  json request = {{"experiment", json({{"evolution", evolution}}).dump()}};
  EXPECT_THAT(FaultIn(request)["cause"].get<std::string>(), HasSubstr("has no effect"));
  request["is_form"] = true;
  const absl::StatusOr<Submission> read = Read(request);
  ASSERT_TRUE(read.ok()) << read.status();
  const Design plain =
      ReadExperiment("evolution: {task: Walker-v0, algorithm: afpo, population: 9}").value();
  EXPECT_EQ(read->design.experiment().evolution().DebugString(),
            plain.experiment().evolution().DebugString());
  const auto unused = json::parse(SubmissionView(*read))["unused"].get<std::vector<std::string>>();
  EXPECT_THAT(unused, testing::IsSupersetOf({"evolution.elites", "evolution.terrain.kind"}));
  EXPECT_THAT(unused, testing::Not(testing::Contains("evolution.brain")));
}

TEST(Submission, OfAFormNamesEveryKeyThatItDropsHoweverManyItsConditions) {
  const json evolution = {{"task", "Carrier-v0"},
                          {"algorithm", "afpo"},
                          {"elites", "3"},
                          {"terrain", {{"kind", "bumps"}}}};
  const json many = {{"evolution.generations", {{"from", 1}, {"to", 257}, {"step", 1}}}};
  const json search = {{"maximize", "best_fitness"},
                       {"factors", {{"evolution.population", {8, 16}}}}};
  for (const auto& [key, design] : {std::pair("sweep", many), std::pair("optimize", search)}) {
    const json form = {{"evolution", evolution}, {key, design}};
    const absl::StatusOr<Submission> read = Read({{"experiment", form.dump()}, {"is_form", true}});
    ASSERT_TRUE(read.ok()) << read.status();
    EXPECT_EQ(json::parse(SubmissionView(*read))["unused"],
              json::array({"evolution.elites", "evolution.terrain.kind"}));
  }
}

TEST(Submission, OfAFormKeepsTheKeysThatAreNotTheModels) {
  const json fault =
      FaultIn({{"experiment", R"({"ecosystem": {}, "target_missing": "-9"})"}, {"is_form", true}});
  EXPECT_EQ(fault["key"], "target_missing");
}

TEST(Submission, OfAFormRefusesIdleKeysInItsSweepAndItsFiles) {
  json request = {
      {"experiment", "evolution: {algorithm: afpo, elites: 3}\nsweep: {elites: [1, 4]}"},
      {"is_form", true}};
  EXPECT_EQ(FaultIn(request)["key"], "evolution.elites");
  request["experiment"] = "evolution: {task: Walker-v0, rules: r.yaml}";
  request["files"]["r.yaml"] = "constants: {spare: 2}";
  EXPECT_EQ(FaultIn(request)["key"], "evolution.rules.constants.spare");
}

TEST(Submission, SaysWhatIsWrongWithTheServersWorldButNotWhereItIs) {
  std::string folder = testing::TempDir() + "deme-worlds-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  setenv("DEME_WORLDS", folder.c_str(), 1);
  const absl::Cleanup tidy = [&] {
    unsetenv("DEME_WORLDS");
    std::filesystem::remove_all(folder);
  };
  const std::string text = "evolution: {task: Thrower-v0}";
  const auto expect = [&](const std::string& cause) {
    const json fault = FaultIn({{"experiment", text}});
    EXPECT_THAT(fault.dump(), testing::AllOf(HasSubstr("the server's folder"), HasSubstr(cause),
                                             testing::Not(HasSubstr(folder))));
    EXPECT_FALSE(fault.contains("missing_file"));
    // At one's own machine, the path is what helps.
    EXPECT_THAT(MessageOf(ReadExperiment(text, {.load = input::ReadBytes}).status()),
                HasSubstr(folder));
  };
  const std::string file = folder + "/Thrower-v0.json";
  expect("lacks Thrower-v0.json");
  std::filesystem::create_directory(file);
  expect("Thrower-v0.json: cannot be read: Is a directory");
  std::filesystem::remove(file);
  std::ofstream(file) << "{\n\1}";
  expect("Thrower-v0.json:2: found the control character");
}

TEST(Submission, SaysWhichFileIsMissingOrGarbled) {
  json request = {{"experiment", "ecosystem: {}\nconditions: data/c.csv"}};
  EXPECT_EQ(FaultIn(request)["missing_file"], "data/c.csv");
  request["files"]["c.csv"] = {{"base64", "?"}};
  EXPECT_THAT(FaultIn(request)["error"].get<std::string>(), HasSubstr("must be text or"));
  EXPECT_FALSE(FaultIn(request).contains("missing_file"));
}

}  // namespace
}  // namespace deme::views
