// A result is not stored under files that have changed while it was made.

#include "store/Cache.h"
#include "support/Scratch.h"

#include "llvm/Support/FileSystem.h"

#include <gtest/gtest.h>
#include <thread>

using namespace llvm;

namespace kerf {
namespace {

class ReplacedLibrary : public testing::Test {
protected:
  /// The times of files follow a clock that ticks at least this often.
  static void awaitTick() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

  std::unique_ptr<Scratch> scratch = cantFail(Scratch::create());
  Cache cache{{.cacheFolder = scratch->path("cache")}, {}};
  std::string library = cantFail(scratch->write("library", "old"));
};

TEST_F(ReplacedLibrary, InTheKey) {
  Key key = Key("probe").addInstalled(library);
  cantFail(scratch->write("library", "newer"));
  cache.store(key, {.out = "result"});
  EXPECT_FALSE(cache.load(Key("probe").addInstalled(library)));
}

TEST_F(ReplacedLibrary, FoundByTheRun) {
  Key key("link");
  awaitTick();
  cantFail(scratch->write("library", "newer"));
  cache.store(key, {.dependencies = {library}});
  EXPECT_FALSE(cache.load(key));
  cache.store(Key("link"), {.dependencies = {library}});
  EXPECT_TRUE(cache.load(key));
}

TEST_F(ReplacedLibrary, BehindANewLink) {
  Key key("link");
  awaitTick();
  ASSERT_FALSE(sys::fs::create_link(scratch->folder(), scratch->path("current")));
  cache.store(key, {.dependencies = {scratch->path("current/library")}});
  EXPECT_FALSE(cache.load(key));
}

} // namespace
} // namespace kerf
