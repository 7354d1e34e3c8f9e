#include "support/ControlGroups.h"
#include "support/Scratch.h"
#include "support/Threads.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

#include <fstream>

using namespace kerf;

namespace {

/// A made-up root folder, with what the kernel would show under proc/ and sys/.
class ControlGroups : public testing::Test {
protected:
  void write(const std::string &name, const std::string &contents) {
    std::string path = scratch->path(name);
    ASSERT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)));
    std::ofstream(path) << contents << '\n';
  }

  void useVersion2(const std::string &group) {
    write("proc/self/cgroup", "0::" + group);
    write("proc/self/mountinfo", "21 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                                 "30 21 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
  }

  /// The mounts show the group `top`.
  void useVersion1(const std::string &group, const std::string &top = "/") {
    write("proc/self/cgroup",
          "5:cpuset:/other\n4:memory:" + group + "\n3:cpu,cpuacct:" + group + "\n0::/other");
    std::string mounts;
    for (const char *controllers : {"cpuset", "memory", "cpu,cpuacct"})
      mounts += ("31 30 0:27 " + llvm::Twine(top) + " /sys/fs/cgroup/" + controllers +
                 " rw - cgroup cgroup rw," + controllers + "\n")
                    .str();
    write("proc/self/mountinfo", mounts);
  }

  void setVersion1Quota(const std::string &group, const std::string &quota) {
    write("sys/fs/cgroup/cpu,cpuacct" + group + "/cpu.cfs_quota_us", quota);
    write("sys/fs/cgroup/cpu,cpuacct" + group + "/cpu.cfs_period_us", "100000");
  }

  const std::string &root() const { return scratch->folder(); }

private:
  std::unique_ptr<Scratch> scratch = llvm::cantFail(Scratch::create());
};

TEST_F(ControlGroups, NoGroupsMeanNoLimits) {
  EXPECT_EQ(coresInQuota(root()), std::nullopt);
  EXPECT_EQ(threadCount(0, root()), visibleCores());
  write("proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:    4000 kB");
  EXPECT_EQ(availableMemory(root()), 4000U << 10);
}

TEST_F(ControlGroups, QuotaIsRoundedUp) {
  useVersion2("/job");
  for (auto [quota, cores] : {std::pair{"200000 100000", 2U},
                              {"200001 100000", 3U},
                              {"1000 100000", 1U},
                              {"0 100000", 1U},
                              {"200000 50000", 4U}}) {
    write("sys/fs/cgroup/job/cpu.max", quota);
    EXPECT_EQ(coresInQuota(root()), cores) << quota;
  }
}

TEST_F(ControlGroups, UnlimitedOrMalformedQuotaIsNone) {
  useVersion2("/job");
  for (const char *quota : {"max 100000", "", "100000", "100000 0"}) {
    write("sys/fs/cgroup/job/cpu.max", quota);
    EXPECT_EQ(coresInQuota(root()), std::nullopt) << quota;
  }
}

TEST_F(ControlGroups, TightestAncestorDecides) {
  useVersion2("/a/b/c");
  write("sys/fs/cgroup/a/b/c/cpu.max", "800000 100000");
  write("sys/fs/cgroup/a/b/cpu.max", "max 100000");
  write("sys/fs/cgroup/a/cpu.max", "300000 100000");
  write("sys/fs/cgroup/a/sibling/cpu.max", "100000 100000");
  write("sys/fs/cgroup/cpu.max", "600000 100000");
  EXPECT_EQ(coresInQuota(root()), 3U);
}

TEST_F(ControlGroups, QuotaLowersOnlyTheDefaultThreadCount) {
  useVersion2("/");
  write("sys/fs/cgroup/cpu.max", "50000 100000");
  EXPECT_EQ(threadCount(0, root()), 1U);
  EXPECT_EQ(threadCount(5, root()), 5U);
  write("sys/fs/cgroup/cpu.max", "1000000000 1000");
  EXPECT_EQ(threadCount(0, root()), visibleCores());
}

TEST_F(ControlGroups, Version1Quota) {
  useVersion1("/a/b");
  setVersion1Quota("/a/b", "-1");
  setVersion1Quota("/other", "100000");
  EXPECT_EQ(coresInQuota(root()), std::nullopt);
  setVersion1Quota("/a", "250000");
  EXPECT_EQ(coresInQuota(root()), 3U);
}

TEST_F(ControlGroups, ContainerMountsOnlyItsOwnGroup) {
  useVersion1("/box\\x2d1/step", "/box\\134x2d1");
  setVersion1Quota("", "400000");
  EXPECT_EQ(coresInQuota(root()), 4U);
  setVersion1Quota("/step", "200000");
  EXPECT_EQ(coresInQuota(root()), 2U);
}

TEST_F(ControlGroups, MountOfAnotherGroupIsIgnored) {
  useVersion1("/box12", "/box1");
  setVersion1Quota("", "100000");
  EXPECT_EQ(coresInQuota(root()), std::nullopt);
}

TEST_F(ControlGroups, Version2MemoryLeavesOutCachedFiles) {
  useVersion2("/a/b");
  write("proc/meminfo", "MemAvailable: 4000 kB");
  write("sys/fs/cgroup/a/b/memory.max", "max");
  write("sys/fs/cgroup/a/memory.max", "9000");
  write("sys/fs/cgroup/a/memory.stat", "anon_thp 7\nanon 1000\nfile 5000");
  EXPECT_EQ(availableMemory(root()), 8000U);
  write("sys/fs/cgroup/a/b/memory.high", "3000");
  EXPECT_EQ(availableMemory(root()), 3000U);
}

TEST_F(ControlGroups, Version1Memory) {
  useVersion1("/a/b");
  write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "9000");
  write("sys/fs/cgroup/memory/a/memory.stat", "rss 10\ntotal_rss 2000");
  EXPECT_EQ(availableMemory(root()), 7000U);
  write("sys/fs/cgroup/memory/a/memory.stat", "total_rss 9500");
  EXPECT_EQ(availableMemory(root()), 0U);
}

} // namespace
