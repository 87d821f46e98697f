// Who gets in, and what operators see.
#include <grpcpp/generic/generic_stub.h>
#include <httplib.h>

#include <csignal>
#include <sstream>

#include "core/rpc/channel.h"
#include "tests/end_to_end/cluster.h"

namespace deme::testing {
namespace {

namespace fs = std::filesystem;

class Secured : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    ASSERT_EQ(Deme({"credentials", "--out", "keys"}).status, 0);
    keys_ = ReadCredentials("keys/coordinator.credentials", Role::kCoordinator).value();
    client_access_ = {ShareFor(Role::kClient, keys_)};
    coordinator_ =
        &StartCoordinator(As("coordinator") + Words{"--log-level", "debug", "--log-json"});
  }

  static Words As(const std::string& role) {
    return {"--credentials", "keys/" + role + ".credentials"};
  }

  // A client's credentials, with another secret.
  Access Presenting(const std::string& secret) const {
    Access access = client_access_;
    access.credentials->client_secret = secret;
    return access;
  }

  // Sends one message to any method. Gives the first reply, or else the call's status code.
  std::string Call(const Access& access, const std::string& method, const std::string& message) {
    grpc::GenericStub stub(rpc::Dial(*Address::Parse(address_), access));
    grpc::ClientContext context;
    rpc::AddSecret(access, context);
    grpc::CompletionQueue queue;
    const auto await = [&queue] {
      void* tag = nullptr;
      bool ok = false;
      return queue.Next(&tag, &ok) && ok;
    };
    const auto call = stub.PrepareCall(&context, method, &queue);
    call->StartCall(this);
    await();
    const grpc::Slice slice(message);
    call->WriteLast(grpc::ByteBuffer(&slice, 1), {}, this);
    await();
    grpc::ByteBuffer reply;
    call->Read(&reply, this);
    const bool replied = await();
    grpc::Status status;
    call->Finish(&status, this);
    await();
    grpc::Slice bytes;
    if (!replied || !reply.DumpToSingleSlice(&bytes).ok()) {
      return absl::StatusCodeToString(static_cast<absl::StatusCode>(status.error_code()));
    }
    return {bytes.begin(), bytes.end()};
  }

  Credentials keys_;
  Process* coordinator_ = nullptr;
};

TEST_F(Secured, OneFileLetsEachRoleInByAnyName) {
  for (const std::string role : {"coordinator", "worker", "client"}) {
    EXPECT_EQ(fs::status("keys/" + role + ".credentials").permissions(), fs::perms(0600));
  }
  EXPECT_EQ(ReadFile("keys/worker.credentials").find(keys_.client_secret), std::string::npos);
  EXPECT_EQ(ReadFile("keys/client.credentials").find(keys_.worker_secret), std::string::npos);
  EXPECT_EQ(Deme({"credentials", "--out", "keys"}).status, 2);

  // This address is not in the certificate, and the web proxy, which is none, must be ignored.
  coordinator_->Signal(SIGTERM);
  ASSERT_EQ(coordinator_->Wait(), 0);
  address_ = "127.0.0.2:0";
  Process& coordinator = StartCoordinator(As("coordinator") + Words{"--log-level", "debug"});
  Process& worker =
      Start({"worker", "--threads", "1", "--log-level", "debug"},
            {{"DEME_CREDENTIALS=keys/worker.credentials",
              "no_proxy=", "https_proxy=http://" + dashboard_.substr(dashboard_.rfind('/') + 1)}});
  EXPECT_EQ(Deme(Words{"wait", Submit(kEcosystem, As("client"))} + As("client")).status, 0);
  for (const std::string& secret : {keys_.client_secret, keys_.worker_secret}) {
    EXPECT_EQ((coordinator.errors() + worker.errors()).find(secret), std::string::npos);
  }
}

TEST_F(Secured, StrangersAreToldWhy) {
  ASSERT_EQ(Deme({"credentials", "--out", "keys/other"}).status, 0);
  for (const auto& [command, role] : {std::pair("jobs", "client"), {"worker", "worker"}}) {
    const Outcome without = Deme({command});
    EXPECT_EQ(without.status, 3);
    EXPECT_HAS(without.errors, "--credentials");
    const Outcome foreign = Deme(Words{command} + As(std::string("other/") + role));
    EXPECT_EQ(foreign.status, 3);
    EXPECT_HAS(foreign.errors, "not of the cluster");
  }
  EXPECT_EQ(Deme(Words{"submit", kEcosystem} + As("worker")).status, 3);
}

TEST_F(Secured, EachSecretOpensOnlyItsOwnService) {
  const Access stranger = Presenting(RandomToken(32));
  const Access worker = Presenting(keys_.worker_secret);
  const auto* jobs = v1::JobRequest::descriptor()->file()->FindServiceByName("JobService");
  for (int i = 0; i < jobs->method_count(); ++i) {
    const std::string method = "/deme.v1.JobService/" + std::string(jobs->method(i)->name());
    EXPECT_EQ(Call(stranger, method, ""), "UNAUTHENTICATED") << method;
    EXPECT_EQ(Call(worker, method, ""), "PERMISSION_DENIED") << method;
  }
  EXPECT_EQ(Call(stranger, "/deme.v1.WorkerService/Work", ""), "UNAUTHENTICATED");
  std::string text = ReadFile("keys/worker.credentials");
  text.replace(text.find(keys_.worker_secret), keys_.worker_secret.size(), keys_.client_secret);
  std::ofstream("keys/swapped.credentials") << text;
  const Outcome swapped = Deme(Words{"worker"} + As("swapped"));
  EXPECT_EQ(swapped.status, 3);
  EXPECT_HAS(swapped.errors, "worker secret");
}

TEST_F(Secured, WhatItIsSentIsChecked) {
  const std::string submit = "/deme.v1.JobService/SubmitJob";
  v1::SubmitJobRequest request;
  request.mutable_experiment()->mutable_ecosystem()->set_world_size(0);
  EXPECT_EQ(Call(client_access_, submit, request.SerializeAsString()), "INVALID_ARGUMENT");
  request.set_request_id(std::string(65 << 20, 'x'));
  EXPECT_EQ(Call(client_access_, submit, request.SerializeAsString()), "RESOURCE_EXHAUSTED");
  v1::Fragment nonsense;
  nonsense.set_data("\xff\xff\xff");
  EXPECT_EQ(Call({ShareFor(Role::kWorker, keys_)}, "/deme.v1.WorkerService/Work",
                 nonsense.SerializeAsString()),
            "DATA_LOSS");
  EXPECT_EQ(client().Jobs({})->jobs_size(), 0);
}

TEST_F(Secured, OperatorsGetHealthReflectionMetricsAndJsonLogs) {
  const std::string serving = "\x08\x01";
  EXPECT_EQ(Call(Presenting("none"), "/grpc.health.v1.Health/Check", ""), serving);
  const std::string list_services("\x3a\x00", 2);
  EXPECT_HAS(Call(client_access_, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                  list_services),
             "deme.v1.JobService");

  StartWorker("a \"quoted\" name", As("worker"));
  ASSERT_TRUE(Reaches(Submit(kEcosystem, As("client")), v1::JOB_STATE_DONE));
  httplib::Client browser(dashboard_);
  browser.set_ca_cert_path("keys/authority.crt");
  browser.set_read_timeout(60);
  EXPECT_EQ(browser.Get("/healthz")->status, 200);
  EXPECT_EQ(browser.Get("/readyz")->status, 200);
  EXPECT_EQ(browser.Get("/metrics")->status, 401);
  browser.set_bearer_token_auth(keys_.client_secret);
  const std::string metrics = browser.Get("/metrics")->body;
  EXPECT_HAS(metrics, "\ndeme_jobs{state=\"done\"} 1\n");
  EXPECT_HAS(metrics, "\ndeme_workers 1\n");

  std::istringstream log(coordinator_->errors());
  std::string messages;
  for (std::string line; std::getline(log, line);) messages += JsonField(line, "message");
  EXPECT_HAS(messages, "worker a \"quoted\" name joined");
}

TEST_F(ClusterTest, BeyondLoopbackNeedsCredentials) {
  // It counts as beyond loopback, yet would expose nothing if the rule were broken.
  const std::string far = "[::ffff:127.0.0.1]:0";
  for (const Words& command :
       {Words{"coordinator", "--data", "new", "--listen", far, "--http", "127.0.0.1:0"},
        {"coordinator", "--data", "new", "--listen", "127.0.0.1:0", "--http", far},
        {"run", kEcosystem, "--out", "new", "--listen", far},
        {"worker", "--coordinator", far},
        {"jobs", "--coordinator", far}}) {
    const Outcome outcome = Deme(command);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_HAS(outcome.errors, "--insecure");
  }
  EXPECT_FALSE(fs::exists("new"));
}

TEST_F(ClusterTest, CredentialsAreNeverSentInTheClear) {
  StartCoordinator();
  ASSERT_EQ(Deme({"credentials", "--out", "keys"}).status, 0);
  const Outcome outcome = Deme({"worker", "--credentials", "keys/worker.credentials"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_HAS(outcome.errors, "runs without credentials");
}

}  // namespace
}  // namespace deme::testing
