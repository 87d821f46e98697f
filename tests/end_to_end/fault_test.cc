// Workers and coordinators that fail.
#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

namespace fs = std::filesystem;

class WorkerFault : public ClusterTest {
 protected:
  // Starts workers of that fault, one after another, until the job has failed.
  void ExpectOneRunToFail(const std::string& fault, const std::string& cause) {
    StartCoordinator();
    const Words six_runs = {"--set", "replicates=6", "--set", "ecosystem.days=5"};
    const std::string job =
        Submit(kLonger, six_runs + Words{"--set", "max_attempts=2", "--set", "task_timeout=500ms"});
    Process* worker = nullptr;
    ASSERT_TRUE(Eventually([&] {
      if (worker == nullptr || worker->HasExited()) worker = &StartFaultyWorker(fault, "faulty");
      return Status(job).state() == v1::JOB_STATE_FAILED;
    }));
    worker->Signal(SIGKILL);
    const Outcome waited = Deme({"wait", job});
    EXPECT_EQ(waited.status, 1);
    EXPECT_HAS(waited.errors, cause);
    EXPECT_EQ(Status(job).failed_runs(), 1);
    EXPECT_EQ(Deme({"fetch", job, "--out", "failed"}).status, 0);
    EXPECT_EQ(ManifestField("failed", "digest"), "null");
    EXPECT_HAS(ReadFile("failed/runs.csv"), "\n0,3,failed,");
    EXPECT_EQ(JsonField(ManifestField("failed", "runs"), "done"), "5");

    StartWorker("sound");
    EXPECT_EQ(Deme({"resume", job}).status, 0);
    ExpectSameResults(WaitAndFetch(job), RunAlone(kLonger, six_runs));
  }
};

TEST_F(WorkerFault, KilledAndFrozenWorkersChangeNothingButTheTime) {
  Process& coordinator = StartCoordinator({"--worker-timeout", "3s"});
  const std::string job = Submit(kLonger);
  Process& killed = StartWorker("killed");
  ASSERT_TRUE(MakesProgress(job));
  killed.Signal(SIGKILL);
  EXPECT_TRUE(coordinator.Says("worker killed was lost"));

  Process& frozen = StartWorker("frozen");
  ASSERT_TRUE(HoldsWork("frozen"));
  frozen.Signal(SIGSTOP);
  EXPECT_TRUE(coordinator.Says("worker frozen was silent"));
  EXPECT_NE(Status(job).state(), v1::JOB_STATE_DONE);
  StartWorker("sound");
  // It comes back with results that are no longer wanted.
  frozen.Signal(SIGCONT);
  EXPECT_TRUE(Eventually([&] { return Worker("frozen").has_value(); }));
  ExpectSameResults(WaitAndFetch(job), RunAlone(kLonger));
}

TEST_F(WorkerFault, LeavingUsesUpNoAttempts) {
  Process& coordinator = StartCoordinator();
  const std::string job = Submit(kOneEndlessRun, {"--set", "max_attempts=1"});
  for (const int signal : {SIGTERM, SIGINT}) {
    Process& worker = StartWorker("evicted");
    ASSERT_TRUE(HoldsWork("evicted"));
    worker.Signal(signal);
    EXPECT_EQ(worker.Wait(), 0);
    EXPECT_FALSE(Worker("evicted"));
  }
  StartWorker("last");
  ASSERT_TRUE(HoldsWork("last"));
  coordinator.Signal(SIGTERM);
  EXPECT_EQ(coordinator.Wait(), 0);
  StartCoordinator();
  EXPECT_EQ(Status(job).failed_runs(), 0);
  EXPECT_TRUE(HoldsWork("last"));
}

TEST_F(WorkerFault, ARunThatCrashesWorkersFailsAlone) { ExpectOneRunToFail("crash", "was lost"); }

TEST_F(WorkerFault, ARunThatHangsFailsAlone) { ExpectOneRunToFail("hang", "task_timeout"); }

TEST_F(WorkerFault, OtherVersionsAndArithmeticAreRefusedWithTheReason) {
  StartCoordinator();
  for (const auto& [fault, reason] :
       {std::pair("protocol", "protocol version 999"),
        {"release", "Install the coordinator's version on the worker"},
        {"arithmetic", "ecosystem"}}) {
    Process& worker = StartFaultyWorker(fault, fault);
    EXPECT_EQ(worker.Wait(), 3);
    EXPECT_HAS(worker.errors(), reason);
    EXPECT_FALSE(Worker(fault));
  }
}

TEST_F(WorkerFault, ALiarIsShutOutAndItsWorkIsRedone) {
  StartCoordinator({"--audit-share", "1"});
  Process& liar = StartFaultyWorker("lie", "liar");
  const std::string tainted = Submit(kEcosystem);
  ASSERT_TRUE(Reaches(tainted, v1::JOB_STATE_DONE));
  StartWorker("honest");
  ASSERT_TRUE(Eventually([&] { return Worker("honest").has_value(); }));

  const std::string reference = RunAlone(kEcosystem);
  ExpectSameResults(WaitAndFetch(Submit(kEcosystem)), reference);
  EXPECT_EQ(liar.Wait(), 3);
  EXPECT_EQ(StartFaultyWorker("lie", "liar").Wait(), 3);
  EXPECT_HAS(Deme({"workers"}).out, "liar is shut out");
  EXPECT_HAS(Status(tainted).suspect(), "liar");
  EXPECT_EQ(Deme({"resume", tainted}).status, 0);
  ExpectSameResults(WaitAndFetch(tainted), reference);

  EXPECT_EQ(Deme({"readmit", "stranger"}).status, 2);
  EXPECT_EQ(Deme({"readmit", "liar"}).status, 0);
  EXPECT_TRUE(StartWorker("liar").Says("joined"));
}

TEST_F(WorkerFault, ANamesakeReplacesAWorkerAndIdleOnesLeave) {
  StartCoordinator();
  Process& first = StartWorker("twin");
  ASSERT_TRUE(first.Says("joined"));
  Process& second = StartWorker("twin");
  EXPECT_EQ(first.Wait(), 3);
  EXPECT_FALSE(second.HasExited());
  EXPECT_EQ(StartWorker("idle", {"--idle-exit", "1s"}).Wait(), 0);
}

using CoordinatorFault = ClusterTest;

TEST_F(CoordinatorFault, JobsWorkersAndWaitRideOutKills) {
  Process* coordinator = &StartCoordinator();
  const std::string job = Submit(kLonger);
  const std::string second = Submit(kEvolution);
  Process& waiting = Start({"wait", job});
  ASSERT_TRUE(waiting.Says("waiting for workers"));
  coordinator->Signal(SIGKILL);
  EXPECT_TRUE(waiting.Says("waiting for the coordinator"));
  EXPECT_EQ(Deme({"status", job, "--patience", "0"}).status, 3);
  EXPECT_TRUE(StartWorker("early").Says("trying again"));

  for (int kills = 0; kills < 2; ++kills) {
    coordinator = &StartCoordinator();
    ASSERT_TRUE(MakesProgress(job));
    coordinator->Signal(SIGKILL);
    coordinator->Wait();
  }
  StartCoordinator();
  EXPECT_EQ(waiting.Wait(), 0);
  ExpectSameResults(WaitAndFetch(job), RunAlone(kLonger));
  ExpectSameResults(WaitAndFetch(second), RunAlone(kEvolution));
}

// Passes connections on to a port of this machine.
class Relay {
 public:
  explicit Relay(int target_port) : target_port_(target_port) {
    sockaddr_in own = Loopback(0);
    socklen_t size = sizeof(own);
    EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&own), size), 0);
    listen(listener_, 4);
    getsockname(listener_, reinterpret_cast<sockaddr*>(&own), &size);
    address_ = "127.0.0.1:" + std::to_string(ntohs(own.sin_port));
  }
  ~Relay() { close(listener_); }

  const std::string& address() const { return address_; }

  // Carries one connection until `finished`. Once `last_words` have gone up, nothing comes down.
  bool Carry(const std::string& last_words, const std::function<bool()>& finished) {
    if (pollfd caller = {listener_, POLLIN}; poll(&caller, 1, 60'000) != 1) return false;
    const int caller = accept(listener_, nullptr, nullptr);
    const int callee = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const sockaddr_in target = Loopback(target_port_);
    EXPECT_EQ(connect(callee, reinterpret_cast<const sockaddr*>(&target), sizeof(target)), 0);
    std::string sent;
    const bool in_time = Eventually([&] {
      sent += Pass(caller, callee);
      if (last_words.empty() || sent.find(last_words) == std::string::npos) Pass(callee, caller);
      return finished();
    });
    close(caller);
    close(callee);
    return in_time;
  }

 private:
  static sockaddr_in Loopback(int port) {
    return {AF_INET, htons(static_cast<uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  }

  static std::string Pass(int from, int to) {
    std::string bytes(1 << 16, '\0');
    bytes.resize(std::max<ssize_t>(recv(from, bytes.data(), bytes.size(), MSG_DONTWAIT), 0));
    send(to, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return bytes;
  }

  int target_port_;
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string address_;
};

TEST_F(CoordinatorFault, ASubmitWhoseReplyIsLostMakesOneJob) {
  StartCoordinator();
  Relay relay(Address::Parse(address_)->port);
  Process& submit =
      Start({"submit", kEcosystem, "--set", "name=lost-reply", "--coordinator", relay.address()});
  ASSERT_TRUE(relay.Carry("lost-reply", [&] { return client().Jobs({})->jobs_size() > 0; }));
  ASSERT_TRUE(relay.Carry("", [&] { return submit.HasExited(); }));
  EXPECT_EQ(submit.Wait(), 0);
  EXPECT_EQ(submit.out(), "1\n");
  EXPECT_EQ(client().Jobs({})->jobs_size(), 1);
}

TEST_F(CoordinatorFault, AFullDiskStopsItAndDestroysNothing) {
  const Words many = {"--set", "replicates=300"};
  Process& cramped = StartCoordinator({}, {.max_file_bytes = kLittleRoom});
  const std::string job = Submit(kEcosystem, many);
  StartWorker("a");
  EXPECT_EQ(cramped.Wait(), 1);
  EXPECT_HAS(cramped.errors(), "store.db");
  StartCoordinator();
  ExpectSameResults(WaitAndFetch(job), RunAlone(kEcosystem, many));

  EXPECT_EQ(Deme({"fetch", job, "--out", "new/out"}, {.max_file_bytes = kLittleRoom}).status, 1);
  EXPECT_FALSE(fs::exists("new"));
}

TEST_F(CoordinatorFault, ASecondOneAndADamagedStoreAreRefused) {
  const auto refusal = [&](const std::string& data, const std::string& listen,
                           const std::string& http) {
    const Outcome outcome =
        Deme({"coordinator", "--data", data, "--listen", listen, "--http", http});
    EXPECT_EQ(outcome.status, 2);
    return outcome.errors;
  };
  const std::string any = "127.0.0.1:0";
  Process& first = StartCoordinator();
  const std::string job = Submit(kEcosystem);
  EXPECT_HAS(refusal("data", any, any), "in use");
  EXPECT_HAS(refusal("other", address_, any), "in use");
  EXPECT_HAS(refusal("other", any, dashboard_.substr(dashboard_.rfind('/') + 1)), "in use");
  EXPECT_EQ(Status(job).state(), v1::JOB_STATE_QUEUED);
  first.Signal(SIGTERM);
  EXPECT_EQ(first.Wait(), 0);

  std::string damaged = ReadFile("data/store.db");
  damaged.replace(damaged.size() / 4, damaged.size() / 2, damaged.size() / 2, 'x');
  std::ofstream("data/store.db", std::ios::binary) << damaged;
  EXPECT_HAS(refusal("data", any, any), "damaged");
  EXPECT_TRUE(ReadFile("data/store.db") == damaged);
}

TEST_F(ClusterTest, APartitionBetweenNamespacesChangesNothingButTheTime) {
  if (StartProgram({"unshare", "--net", "ip", "link", "add", "type", "veth"}).Wait() != 0) {
    GTEST_SKIP() << "making network namespaces needs root, unshare, ip and veth devices";
  }
  // A namespace lasts as long as its first process. Neither has a link to anywhere else.
  const auto make_namespace = [&] {
    Process& holder =
        StartProgram({"unshare", "--net", "sh", "-c", "echo made >&2; exec sleep 600"});
    EXPECT_TRUE(holder.Says("made"));
    return Words{"nsenter", "--net", "--target", std::to_string(holder.id())};
  };
  const Words office = make_namespace();
  const Words lab = make_namespace();
  const auto ip = [&](const Words& place, const std::string& words) {
    EXPECT_EQ(StartProgram(place + Words{"sh", "-c", "ip " + words}).Wait(), 0) << words;
  };
  ip(office, "link add near type veth peer name far netns " + lab.back());
  ip(office, "address add 192.0.2.1/30 dev near && ip link set near up && ip link set lo up");
  ip(lab, "address add 192.0.2.2/30 dev far && ip link set far up");

  ASSERT_EQ(Deme({"credentials", "--out", "keys"}).status, 0);
  const auto start = [&](const Words& place, const std::string& role,
                         const Words& words) -> Process& {
    return StartProgram(place + Words{Program()} + words,
                        {{"DEME_COORDINATOR=192.0.2.1:7420", "DEME_PATIENCE=60s",
                          "DEME_CREDENTIALS=keys/" + role + ".credentials"}});
  };
  Process& coordinator =
      start(office, "coordinator", {"coordinator", "--data", "data", "--listen", "192.0.2.1:7420"});
  Process& worker = start(lab, "worker", {"worker", "--name", "remote", "--threads", "1"});
  ASSERT_TRUE(worker.Says("joined"));
  // Frozen, it is sure to hold work when the link goes.
  worker.Signal(SIGSTOP);
  ASSERT_EQ(start(office, "client", {"submit", kEcosystem}).Wait(), 0);
  ip(office, "link set near down");
  const size_t said = worker.errors().size();
  worker.Signal(SIGCONT);
  EXPECT_TRUE(coordinator.Says("worker remote was silent"));
  EXPECT_TRUE(
      Eventually([&] { return worker.errors().find("trying again", said) != std::string::npos; }));

  ip(office, "link set near up");
  EXPECT_EQ(start(office, "client", {"wait", "1"}).Wait(), 0);
  EXPECT_EQ(start(lab, "client", {"fetch", "1", "--out", "out"}).Wait(), 0);
  ExpectSameResults("out", RunAlone(kEcosystem));
}

}  // namespace
}  // namespace deme::testing
