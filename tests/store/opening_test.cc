// Stores that were emptied, file systems without locks, and backups.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <fstream>
#include <iterator>
#include <thread>

#include "core/store/store.h"

namespace deme {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Gives SQLite's every request for a lock the same error.
class NoLocks {
 public:
  explicit NoLocks(int error) {
    error_ = error;
    vfs_->xSetSystemCall(vfs_, "fcntl", reinterpret_cast<sqlite3_syscall_ptr>(Control));
  }
  ~NoLocks() { vfs_->xSetSystemCall(vfs_, "fcntl", nullptr); }

 private:
  static int Control(int /*file*/, int /*command*/, ...) {
    errno = error_;
    return -1;
  }

  static inline int error_ = 0;
  sqlite3_vfs* vfs_ = sqlite3_vfs_find(nullptr);
};

class StoreFile : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  int64_t Files() const { return std::distance(fs::directory_iterator(folder_), {}); }

  static void Put(Store& store, JobId job, int64_t replicate, size_t bytes) {
    v1::Stretch stretch;
    stretch.mutable_block()->set_first_replicate(replicate);
    stretch.mutable_block()->set_runs(1);
    stretch.set_end_step(1);
    stretch.mutable_hashes()->resize(bytes, 'x');
    ASSERT_TRUE(store.PutStretch(job, stretch).ok());
  }

  static int64_t Count(Store& store, JobId job) {
    int64_t count = 0;
    const absl::Status status = store.Results(job)->Scan({}, [&count](const v1::Stretch&) {
      ++count;
      return absl::OkStatus();
    });
    EXPECT_TRUE(status.ok()) << status;
    return count;
  }

  fs::path folder_ = fs::temp_directory_path() / absl::StrCat("deme-opening-", getpid());
  fs::path file_ = folder_ / "store.db";
};

TEST_F(StoreFile, ThatWasEmptiedIsRefusedAndLeftAlone) {
  ASSERT_TRUE(Store::Open(file_).ok());
  std::ofstream(folder_ / "store.db-journal") << "what a crash left";
  for (const uintmax_t size : {511, 100, 1, 0}) {
    fs::resize_file(file_, size);
    for (const auto open : {Store::Open, Store::OpenToRead}) {
      EXPECT_THAT(MessageOf(open(file_).status()), HasSubstr("damaged (it is empty)"));
    }
    EXPECT_EQ(fs::file_size(file_), size);
    EXPECT_EQ(Files(), 2);
  }
}

TEST_F(StoreFile, WhoseCreationWasCutOffIsCreated) {
  std::ofstream(file_).close();
  std::ofstream(folder_ / "store.db-new").close();
  EXPECT_TRUE(Store::Open(file_).ok());
  EXPECT_EQ(Files(), 1);
}

TEST_F(StoreFile, IsReadButNotWrittenWithoutLocks) {
  {
    const auto store = *Store::Open(file_);
    Put(*store, 1, 0, 16);
    ASSERT_TRUE(store->Commit().ok());
    EXPECT_THAT(MessageOf(Store::OpenToRead(file_).status()), HasSubstr("in use"));
  }
  for (const int error : {ENOSYS, ENOLCK, EOPNOTSUPP}) {
    const NoLocks no_locks(error);
    const auto store = Store::OpenToRead(file_);
    ASSERT_TRUE(store.ok()) << store.status();
    EXPECT_EQ(Count(**store, 1), 1);
    EXPECT_THAT(MessageOf(Store::Open(file_).status()), HasSubstr("without locks"));
    EXPECT_THAT(MessageOf(Store::Open(folder_ / "new.db").status()), HasSubstr("without locks"));
    EXPECT_EQ(Files(), 1);
  }
}

// The writer is nearly always in a transaction, and each of its commits adds to two jobs alike.
TEST_F(StoreFile, IsBackedUpAsOfOneCommitWhileItIsWritten) {
  const auto store = *Store::Open(file_);
  for (int replicate = 0; replicate < 200; ++replicate) Put(*store, 1, replicate, 100'000);
  Put(*store, 2, 0, 16);
  Put(*store, 3, 0, 16);
  ASSERT_TRUE(store->Commit().ok());
  Put(*store, 2, 1, 16);
  std::jthread writer([&store](const std::stop_token& stop) {
    for (int replicate = 1; !stop.stop_requested(); ++replicate) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      Put(*store, 3, replicate, 16);
      EXPECT_TRUE(store->Commit().ok());
      Put(*store, 2, replicate + 1, 16);
    }
  });

  std::ofstream copy(folder_ / "copy.db", std::ios::binary);
  const auto keep = [&copy](const std::string& piece, bool more) {
    copy << piece;
    if (!more) copy.close();
    return absl::OkStatus();
  };
  EXPECT_TRUE(absl::IsCancelled(store->BackUp([] { return false; }, keep)));
  const absl::Status status = store->BackUp([] { return true; }, keep);
  ASSERT_TRUE(status.ok()) << status;

  const auto restored = Store::Open(folder_ / "copy.db");
  ASSERT_TRUE(restored.ok()) << restored.status();
  EXPECT_EQ(Count(**restored, 1), 200);
  EXPECT_GT(Count(**restored, 2), 1);
  EXPECT_EQ(Count(**restored, 2), Count(**restored, 3));
  for (const auto& entry : fs::directory_iterator(folder_)) {
    EXPECT_THAT(entry.path().filename().string(), testing::Not(HasSubstr("backup")));
  }
}

}  // namespace
}  // namespace deme
