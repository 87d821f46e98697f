#include "tests/end_to_end/cluster.h"

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

namespace deme::testing {
namespace {

namespace fs = std::filesystem;

std::string Assigned(const std::string& text, const std::string& name) {
  const size_t start = text.find(name + "='");
  if (start == std::string::npos) return "";
  const size_t value = start + name.size() + 2;
  return text.substr(value, text.find('\'', value) - value);
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string JsonField(const std::string& json, const std::string& key) {
  const nlohmann::json value = nlohmann::json::parse(json)[key];
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string ManifestField(const std::string& folder, const std::string& key) {
  return JsonField(ReadFile(fs::path(folder) / "manifest.json"), key);
}

void ExpectSameResults(const std::string& folder, const std::string& reference) {
  EXPECT_EQ(ManifestField(reference, "digest").size(), 64);
  EXPECT_EQ(ManifestField(folder, "digest"), ManifestField(reference, "digest"));
  int compared = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(reference)) {
    const fs::path name = file.lexically_relative(reference);
    if (!fs::is_regular_file(file) || (name.extension() != ".csv" && !name.has_parent_path())) {
      continue;
    }
    EXPECT_TRUE(ReadFile(folder / name) == ReadFile(file)) << name << " differs";
    ++compared;
  }
  EXPECT_GE(compared, 3);
}

void ClusterTest::SetUp() {
  std::signal(SIGPIPE, SIG_IGN);
  project_folder_ = fs::current_path();
  folder_ = fs::temp_directory_path() / ("deme-test-" + RandomToken(8));
  fs::create_directory(folder_);
  fs::current_path(folder_);
  std::ofstream(kEcosystem) << "replicates: 12\necosystem: {days: 25}\n"
                               "sweep: {ecosystem.food: [40, 80]}\n";
  std::ofstream(kEvolution) << "replicates: 2\n"
                               "evolution: {population: 48, generations: 6, trial_time: 2}\n";
  std::ofstream(kLonger) << "replicates: 160\necosystem: {days: 200}\nrecord: {every: 50}\n";
  std::ofstream(kOneEndlessRun) << "ecosystem: {days: 1000000, food: 2000, world_size: 450}\n"
                                   "record: {every: 1000}\n";
  std::ofstream(kEndlessRuns) << "replicates: 1000000\necosystem: {days: 200}\n"
                                 "record: {every: 200}\n";
}

void ClusterTest::TearDown() {
  client_.reset();
  processes_.clear();
  fs::current_path(project_folder_);
  fs::remove_all(folder_);
}

std::string ClusterTest::Program(const std::string& path) { return DEME_BUILD_FOLDER "/" + path; }

Process& ClusterTest::StartProgram(const Words& command, const Launch& launch) {
  return processes_.emplace_back(command, launch);
}

Process& ClusterTest::Start(const Words& arguments, Launch launch) {
  launch.environment.push_back("DEME_COORDINATOR=" + address_);
  return StartProgram(Words{Program()} + arguments, launch);
}

Outcome ClusterTest::Deme(const Words& arguments, const Launch& launch) {
  Process& process = Start(arguments, launch);
  return {process.Wait(), process.out(), process.errors()};
}

Process& ClusterTest::StartCoordinator(const Words& flags, const Launch& launch) {
  Process& coordinator = Start(Words{"coordinator", "--data", "data", "--listen", address_,
                                     "--http", "127.0.0.1:0", "--address-file", "address"} +
                                   flags,
                               launch);
  AwaitAddress(coordinator);
  return coordinator;
}

void ClusterTest::AwaitAddress(Process& server) {
  Eventually([&] { return fs::exists("address") || server.HasExited(); });
  const std::string text = ReadFile("address");
  if (text.empty()) throw std::runtime_error("the server did not start: " + server.errors());
  fs::remove("address");
  address_ = Assigned(text, "DEME_COORDINATOR");
  dashboard_ = Assigned(text, "DEME_DASHBOARD");
  client_.reset();
}

Process& ClusterTest::StartWorker(const std::string& name, const Words& flags) {
  return Start(Words{"worker", "--threads", "1", "--name", name} + flags);
}

Process& ClusterTest::StartFaultyWorker(const std::string& fault, const std::string& name) {
  return StartProgram({Program("tests/end_to_end/faulty_worker"), fault, address_, name});
}

JobClient& ClusterTest::client() {
  if (!client_) {
    client_ = JobClient::Create({.coordinator = Address::Parse(address_).value(),
                                 .access = client_access_,
                                 .patience_seconds = 30,
                                 .outage_seconds = 30});
  }
  return *client_;
}

std::string ClusterTest::Submit(const std::string& file, const Words& flags) {
  const Outcome submitted = Deme(Words{"submit", file} + flags);
  EXPECT_EQ(submitted.status, 0);
  const std::string job = std::to_string(std::stoll(submitted.out));
  EXPECT_EQ(submitted.out, job + "\n");
  return job;
}

v1::JobStatus ClusterTest::Status(const std::string& job) {
  return client().Status(std::stoll(job), 0).value();
}

bool ClusterTest::Reaches(const std::string& job, v1::JobState state) {
  return Eventually([&] { return Status(job).state() == state; });
}

bool ClusterTest::MakesProgress(const std::string& job) {
  const int64_t before = Status(job).done();
  return Eventually([&] { return Status(job).done() > before; });
}

std::optional<v1::WorkerStatus> ClusterTest::Worker(const std::string& name) {
  const v1::WorkerList list = client().Workers({}).value();
  for (const v1::WorkerStatus& worker : list.workers()) {
    if (worker.name() == name) return worker;
  }
  return std::nullopt;
}

bool ClusterTest::HoldsWork(const std::string& worker) {
  return Eventually([&] { return Worker(worker).value_or(v1::WorkerStatus()).tasks_held() > 0; });
}

std::string ClusterTest::RunAlone(const std::string& file, const Words& flags) {
  const std::string folder = NewFolderName();
  EXPECT_EQ(Deme(Words{"run", file, "--out", folder, "--threads", "1"} + flags).status, 0);
  return folder;
}

std::string ClusterTest::WaitAndFetch(const std::string& job) {
  const std::string folder = NewFolderName();
  const Outcome waited = Deme({"wait", job});
  EXPECT_EQ(waited.status, 0);
  EXPECT_EQ(Deme({"fetch", job, "--out", folder}).status, 0);
  EXPECT_HAS(waited.out, ManifestField(folder, "digest"));
  return folder;
}

}  // namespace deme::testing
