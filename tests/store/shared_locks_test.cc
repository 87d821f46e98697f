#include "core/store/shared_locks.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace deme {
namespace {

namespace fs = std::filesystem;

// The verdict on a new store in the current folder, were that mounted as "TYPE SOURCE OPTIONS".
// Another device in the table always has local locks.
absl::Status VerdictOn(const std::string& mount) {
  struct stat here = {};
  stat(".", &here);
  const fs::path table = fs::path(testing::TempDir()) / absl::StrCat("deme-mounts-", getpid());
  std::ofstream(table) << "30 1 4095:7 / /other rw - nfs server:/other rw,nolock\n"
                       << "31 1 " << major(here.st_dev) << ":" << minor(here.st_dev)
                       << " / /home/my\\040lab rw,relatime shared:9 - " << mount << "\n";
  absl::Status verdict = CheckLocksAreShared("store.db", table);
  fs::remove(table);
  return verdict;
}

TEST(SharedLocks, AcceptsLocalDisksAndMountsWhoseLocksReachTheServer) {
  for (const char* mount :
       {"ext4 /dev/sda1 rw", "nfs4 server:/home rw,vers=4.2,local_lock=none",
        "nfs server:/home rw,vers=3,local_lock=flock,addr=10.0.0.1",
        "lustre 10.0.0.1@tcp:/work rw,flock,lazystatfs", "cifs //server/home rw,vers=3.1.1"}) {
    EXPECT_EQ(VerdictOn(mount), absl::OkStatus()) << mount;
  }
}

TEST(SharedLocks, RefusesLocalLocksAndNamesTheCause) {
  for (const auto& [mount, cause] :
       {std::pair{"nfs server:/home rw,vers=3,nolock,local_lock=all", "NFS mounted with nolock"},
        {"nfs4 server:/home rw,local_lock=all", "local_lock=all"},
        {"nfs server:/home rw,local_lock=posix", "local_lock=posix"},
        {"lustre 10.0.0.1@tcp:/work rw,localflock", "without flock"},
        {"lustre 10.0.0.1@tcp:/work rw,noflock", "without flock"},
        {"lustre 10.0.0.1@tcp:/work rw", "without flock"},
        {"cifs //server/home rw,nobrl", "nobrl"},
        {"fuse.sshfs server:/home rw,user_id=1000", "SSHFS"}}) {
    const absl::Status verdict = VerdictOn(mount);
    EXPECT_TRUE(absl::IsFailedPrecondition(verdict)) << mount;
    EXPECT_NE(MessageOf(verdict).find(cause), std::string::npos) << verdict;
    EXPECT_NE(MessageOf(verdict).find("local disk"), std::string::npos) << verdict;
  }
}

TEST(SharedLocks, AcceptsASystemWithoutAMountTable) {
  EXPECT_EQ(CheckLocksAreShared("store.db", "/no/such/table"), absl::OkStatus());
}

}  // namespace
}  // namespace deme
