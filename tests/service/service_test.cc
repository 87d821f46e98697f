#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <thread>

#include "coordinator/client/job_client.h"
#include "coordinator/service/rpc_server.h"
#include "core/rpc/channel.h"
#include "core/rpc/fragments.h"
#include "worker/connection.h"

namespace deme {
namespace {

// Takes any worker, and does not return from a report until it is released.
class StalledCoordinator final : public Coordinator {
 public:
  absl::StatusOr<SessionId> Join(const v1::Hello&, std::shared_ptr<WorkerLink> link) override {
    link->Send({});
    return 1;
  }
  void Receive(SessionId, v1::Report report) override {
    bytes += report.ByteSizeLong();
    ++reports;
    released.wait();
  }
  void Heard(SessionId) override { ++signs_of_life; }
  void Disconnect(SessionId) override {}
  std::vector<v1::WorkerStatus> Workers(bool) override { return {}; }
  const People& people() const override { return nobody; }

  absl::StatusOr<int64_t> Submit(const v1::Experiment&, const std::string&,
                                 const v1::User&) override {
    return 1;
  }
  absl::Status Control(int64_t, v1::JobAction, const v1::User&) override { return {}; }
  absl::Status Continue(int64_t, const v1::Experiment&, const v1::User&) override { return {}; }
  absl::Status SetPriority(int64_t, int64_t, const v1::User&) override { return {}; }
  absl::StatusOr<std::vector<v1::Event>> Events(const EventFilter&) override {
    return std::vector<v1::Event>();
  }
  absl::Status Grant(const std::string&, const std::string&, const v1::User&) override {
    return {};
  }
  absl::Status Revoke(const std::string&, const v1::User&) override { return {}; }
  absl::StatusOr<v1::JobStatus> Status(int64_t) override { return v1::JobStatus(); }
  absl::StatusOr<v1::JobStatus> Await(int64_t, double) override { return v1::JobStatus(); }
  absl::StatusOr<v1::Job> Job(int64_t) override { return v1::Job(); }
  std::vector<v1::JobStatus> Jobs() override { return {}; }
  CoordinatorCounters Counters() override { return {}; }
  std::unique_ptr<StretchSource> Results(int64_t) override { return nullptr; }
  absl::Status BackUp(const std::function<bool()>&, const Store::PieceVisitor&) override {
    return {};
  }
  absl::Status Readmit(const std::string&, const v1::User&) override { return {}; }
  void WindDown() override {}
  absl::Status Health() override { return {}; }

  People nobody;
  std::promise<void> release;
  std::shared_future<void> released = release.get_future();
  std::atomic<size_t> bytes = 0;
  std::atomic<int> reports = 0;
  std::atomic<int> signs_of_life = 0;
};

class Service : public testing::Test {
 protected:
  std::unique_ptr<Connection> Join() {
    auto worker = Connection::Open(server_->address(), {}, {}, [](const v1::Orders&) {}, true);
    while (!worker->accepted() && !worker->AwaitEnd(0.002)) {
    }
    EXPECT_TRUE(worker->accepted());
    return worker;
  }

  StalledCoordinator coordinator_;
  std::unique_ptr<RpcServer> server_ = RpcServer::Start(coordinator_, {}).value();
};

TEST_F(Service, KeepsAnsweringWhileTheCoordinatorIsBusyWithReports) {
  // More than gRPC has callback threads.
  std::vector<std::unique_ptr<Connection>> workers(20);
  for (auto& worker : workers) worker = Join();
  for (auto& worker : workers) worker->Send({});
  while (coordinator_.reports == 0 && !workers[0]->AwaitEnd(0.002)) {
  }
  EXPECT_TRUE(JobClient::Create({.coordinator = server_->address()})->Workers({}).ok());
  coordinator_.release.set_value();
}

TEST_F(Service, EachFragmentOfALargeReportIsASignOfLife) {
  coordinator_.release.set_value();
  const std::unique_ptr<Connection> worker = Join();
  v1::Report report;
  report.add_completions()->mutable_result()->mutable_piece()->resize(40 * rpc::kFragmentBytes);
  worker->Send(report);
  while (coordinator_.reports == 0 && !worker->AwaitEnd(0.002)) {
  }
  EXPECT_EQ(coordinator_.bytes, report.ByteSizeLong());
  EXPECT_EQ(coordinator_.signs_of_life, 40);
}

TEST(ToGrpc, CutsALongMessageBetweenCharacters) {
  const std::string start(1999, 'a');
  EXPECT_EQ(rpc::ToGrpc(absl::InvalidArgumentError(start + "é")).error_message(), start);
}

}  // namespace
}  // namespace deme
