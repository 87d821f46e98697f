#include "core/store/store.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>

namespace deme {
namespace {

namespace fs = std::filesystem;

v1::Stretch MakeStretch(int64_t condition, int64_t replicate, int64_t first, int64_t end) {
  v1::Stretch stretch;
  stretch.mutable_block()->set_condition(condition);
  stretch.mutable_block()->set_first_replicate(replicate);
  stretch.mutable_block()->set_runs(1);
  stretch.set_first_step(first);
  stretch.set_end_step(end);
  stretch.set_hashes("sixteen bytes...");
  stretch.add_states(absl::StrCat("at ", end));
  return stretch;
}

class StoreTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder_);
    store_ = *Store::Open(file_);
  }
  void TearDown() override { fs::remove_all(folder_); }

  void Put(v1::Stretch stretch, const std::string& worker, bool finishes = false, JobId job = 1) {
    const absl::StatusOr<SealedStretch> sealed = store_->SealStretch(job, stretch, [] {});
    ASSERT_TRUE(sealed.ok());
    ASSERT_TRUE(store_->PutStretch(job, *sealed, {worker}, finishes).ok());
  }

  std::string Listing(const ScanOptions& options = {.with_states = true}) {
    std::string text;
    const absl::Status status = store_->Results(1)->Scan(options, [&](const v1::Stretch& s) {
      absl::StrAppend(&text, s.block().condition(), "/", s.block().first_replicate(), ":",
                      s.first_step(), "-", s.end_step(),
                      s.states().empty() ? "" : " " + s.states(0), ";");
      return absl::OkStatus();
    });
    return status.ok() ? text : MessageOf(status);
  }

  std::string CloseAndRead() {
    EXPECT_TRUE(store_ == nullptr || store_->Commit().ok());
    store_.reset();
    std::ifstream in(file_, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

  void ExpectRefused(const std::string& bytes, const std::string& words) {
    std::ofstream(file_, std::ios::binary) << bytes;
    const absl::Status status = Store::Open(file_).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kFailedPrecondition);
    EXPECT_NE(MessageOf(status).find(words), std::string::npos) << status;
    EXPECT_TRUE(CloseAndRead() == bytes);
  }

  fs::path folder_ = fs::temp_directory_path() / absl::StrCat("deme-store-", getpid());
  fs::path file_ = folder_ / "store.db";
  std::unique_ptr<Store> store_;
};

TEST_F(StoreTest, ALargeRecordsPartsGoWithIt) {
  constexpr size_t kLarge = size_t{17} << 20;
  Put(MakeStretch(0, 0, 0, 5), "a");
  v1::Stretch large = MakeStretch(1, 0, 0, 5);
  std::string& state = *large.mutable_states(0);
  state.resize(kLarge);
  for (size_t i = 0; i < kLarge; i += 1001) state[i] = static_cast<char>(i);
  Put(large, "a");
  EXPECT_GT(CloseAndRead().size(), kLarge);

  store_ = *Store::Open(file_);
  EXPECT_TRUE(Listing() == absl::StrCat("0/0:0-5 at 5;1/0:0-5 ", state, ";"));
  std::vector<std::string> exported;
  const auto keep = [&](std::string_view bytes, size_t first_byte, size_t size) {
    if (first_byte == 0) exported.emplace_back();
    EXPECT_EQ(first_byte, exported.back().size());
    EXPECT_LT(bytes.size(), std::min(size + 1, kLarge / 4));
    exported.back() += bytes;
    return absl::OkStatus();
  };
  ASSERT_EQ(store_->Results(1)->Export(keep), absl::OkStatus());
  ASSERT_EQ(exported.size(), 2);
  v1::Stretch copy;
  EXPECT_TRUE(copy.ParseFromString(exported[1]) &&
              copy.SerializeAsString() == large.SerializeAsString());
  Put(MakeStretch(1, 0, 5, 9), "a", /*finishes=*/true);
  ASSERT_TRUE(store_->Shrink().ok());
  EXPECT_EQ(Listing(), "0/0:0-5 at 5;1/0:0-5;1/0:5-9 at 9;");
  EXPECT_LT(CloseAndRead().size(), kLarge / 10);
}

TEST_F(StoreTest, KeepsOnlyTheNewestEvents) {
  for (int i = 0; i < kKeptEvents + 5; ++i) ASSERT_TRUE(store_->AddEvent({}).ok());
  const std::vector<v1::Event> events = *store_->Events({.limit = 2 * kKeptEvents});
  EXPECT_EQ(events.size(), kKeptEvents);
  EXPECT_EQ(events.front().id(), 6);
}

TEST_F(StoreTest, ScansInOrderWithStatesOnTheLastStretch) {
  Put(MakeStretch(1, 0, 0, 5), "a");
  Put(MakeStretch(0, 3, 0, 5), "a");
  Put(MakeStretch(0, 3, 5, 9), "b");
  Put(MakeStretch(0, 1, 0, 2), "a");
  EXPECT_EQ(Listing(), "0/1:0-2 at 2;0/3:0-5;0/3:5-9 at 9;1/0:0-5 at 5;");
  EXPECT_EQ(Listing({.first_condition = 1}), "1/0:0-5;");
  EXPECT_EQ(Listing({.first_replicate = 1, .end_replicate = 3}), "0/1:0-2;");
}

TEST_F(StoreTest, KeepsWhatWasCommittedAndNothingElse) {
  Put(MakeStretch(0, 0, 0, 5), "a");
  ASSERT_TRUE(store_->Commit().ok());
  Put(MakeStretch(0, 0, 5, 9), "a");
  store_.reset();
  store_ = *Store::OpenToRead(file_);
  EXPECT_EQ(Listing(), "0/0:0-5 at 5;");
}

TEST_F(StoreTest, RollsBackToJustBeforeAWorkersFirstContribution) {
  Put(MakeStretch(0, 0, 0, 2), "good");
  Put(MakeStretch(0, 0, 2, 4), "good");
  Put(MakeStretch(0, 0, 4, 6), "bad");
  Put(MakeStretch(0, 0, 6, 8), "good");
  Put(MakeStretch(0, 1, 0, 8), "bad");
  Put(MakeStretch(0, 2, 0, 8), "good");
  ASSERT_TRUE(store_->RollBack(1, "bad").ok());
  EXPECT_EQ(Listing(), "0/0:0-2;0/0:2-4 at 4;0/2:0-8 at 8;");
  EXPECT_FALSE(*store_->HasContributed(1, "bad"));
  EXPECT_TRUE(*store_->HasContributed(1, "good"));
}

TEST_F(StoreTest, AScanSpansPagesAndNoticesARollback) {
  for (int replicate = 0; replicate < 1000; ++replicate) Put(MakeStretch(0, replicate, 0, 1), "a");
  int visited = 0;
  const auto count_in_order = [&](const v1::Stretch& stretch) {
    EXPECT_EQ(stretch.block().first_replicate(), visited++);
    return absl::OkStatus();
  };
  EXPECT_TRUE(store_->Results(1)->Scan({}, count_in_order).ok());
  EXPECT_EQ(visited, 1000);
  const auto roll_back = [&](const v1::Stretch&) { return store_->RollBack(1, "a"); };
  EXPECT_EQ(store_->Results(1)->Scan({}, roll_back).code(), absl::StatusCode::kAborted);
}

TEST_F(StoreTest, NeverReusesAJobId) {
  const JobId first = *store_->ReserveJob("request");
  EXPECT_EQ(*store_->JobOfRequest("request"), first);
  ASSERT_TRUE(store_->DeleteJob(first).ok());
  EXPECT_GT(*store_->ReserveJob(""), first);
  EXPECT_EQ(*store_->JobOfRequest(""), std::nullopt);
}

TEST_F(StoreTest, RefusesASecondWriter) {
  EXPECT_NE(MessageOf(Store::Open(file_).status()).find("in use"), std::string::npos);
}

TEST_F(StoreTest, RefusesDamagedAndNewerFilesAndLeavesThemAlone) {
  for (int replicate = 0; replicate < 1000; ++replicate) Put(MakeStretch(0, replicate, 0, 1), "a");
  const std::string whole = CloseAndRead();
  ExpectRefused("not a database at all, but somebody's notes", "damaged");
  ExpectRefused(whole.substr(0, whole.size() / 2), "damaged");
  ExpectRefused(std::string(whole).replace(whole.size() - 16384, 400, 400, '\xff'), "damaged");
  constexpr size_t kUserVersionLowByte = 63;
  ExpectRefused(std::string(whole).replace(kUserVersionLowByte, 1, "\x05"), "format version 5");
}

TEST_F(StoreTest, NoticesAFlippedBitInsideARecord) {
  Put(MakeStretch(0, 0, 0, 1), "a");
  std::string bytes = CloseAndRead();
  bytes[bytes.find("sixteen")] ^= 1;
  std::ofstream(file_, std::ios::binary) << bytes;
  store_ = *Store::OpenToRead(file_);
  EXPECT_NE(Listing().find("checksum"), std::string::npos);
}

// Makes writes beyond `bytes` fail, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit = {bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_;
};

class LargeStoreTest : public StoreTest {
 protected:
  void PutMegabytes(JobId job, int64_t condition, int megabytes) {
    for (int replicate = 0; replicate < 10 * megabytes; ++replicate) {
      v1::Stretch stretch = MakeStretch(condition, replicate, 0, 1);
      stretch.mutable_hashes()->resize(100'000);
      Put(stretch, "a", /*finishes=*/true, job);
    }
  }
};

TEST_F(LargeStoreTest, AReadThatCostsTheUncommittedWritesFailsTheCommit) {
  PutMegabytes(1, 0, 20);
  ASSERT_TRUE(store_->Commit().ok());
  // These nearly fill SQLite's cache, so that the scan makes it write some of them out.
  PutMegabytes(2, 0, 15);
  {
    const FileSizeLimit full(1 << 20);
    ASSERT_NE(Listing().find("cannot use"), std::string::npos);
  }
  EXPECT_FALSE(store_->Commit().ok());
}

TEST_F(LargeStoreTest, GivesBackADeletedJobsSpaceInSmallStepsAcrossARestart) {
  PutMegabytes(1, 0, 20);
  PutMegabytes(2, 0, 20);
  ASSERT_TRUE(store_->Commit().ok());
  ASSERT_TRUE(store_->DeleteJob(1).ok());
  EXPECT_EQ(Listing(), "");
  CloseAndRead();
  store_ = *Store::Open(file_);
  while (store_->Reclaim().value()) {
    EXPECT_LT(fs::file_size(file_.string() + "-journal"), 10'000'000);
    ASSERT_TRUE(store_->Commit().ok());
  }
  EXPECT_LT(fs::file_size(file_), 21'000'000);
  EXPECT_EQ(store_->Blocks(2, 0)->size(), 200);
}

}  // namespace
}  // namespace deme
