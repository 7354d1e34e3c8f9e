#include "steps/Executor.h"

#include "steps/Postponed.h"

#include "llvm/Support/FileSystem.h"

#include <gtest/gtest.h>

#include <thread>

using namespace llvm;
using namespace kerf;

namespace {

class Steps : public testing::Test {
protected:
  Expected<Result> run(StepGraph graph, unsigned threads, Timeline &timeline) {
    OutputFiles outputs;
    return execute(std::move(graph), {cache, timeline, outputs, threads});
  }
  Expected<Result> run(StepGraph graph, unsigned threads = 4) {
    Timeline timeline;
    return run(std::move(graph), threads, timeline);
  }

  static Step saying(const std::string &words) {
    return {.action = [words](StepContext &context) { context.step.result.err = words; }};
  }

  /// Returns a cached step that counts its runs, and is slow enough for others to meet it.
  Step counted(StringRef key) {
    return {.action =
                [this](StepContext &context) {
                  ++runs;
                  std::this_thread::sleep_for(std::chrono::milliseconds(30));
                  context.step.result.values = {"value"};
                },
            .cache = CachePolicy{Counter::BucketHit, {Key(key)}}};
  }

  std::unique_ptr<Scratch> scratch = cantFail(Scratch::create());
  Cache cache{{.cacheFolder = scratch->path("cache")}, {}};
  std::atomic<int> runs = 0;
};

TEST_F(Steps, MessagesKeepTheGraphsOrder) {
  std::atomic<bool> lastHasRun = false;
  StepGraph graph;
  graph.add({.action = [&](StepContext &) {
    while (!lastHasRun)
      std::this_thread::yield();
    return StepGraph{saying("a"), saying("b")};
  }});
  graph.add(saying("c"));
  graph.add({.action = [&](StepContext &) { lastHasRun = true; }});
  EXPECT_EQ(cantFail(run(graph)).err, "abc");
}

TEST_F(Steps, APostponedStepLeavesItsSlotToTheNext) {
  ASSERT_TRUE(cache.claims().take("claim"));
  StepGraph graph;
  graph.add({.action = [&](StepContext &) -> Expected<StepGraph> {
    if (++runs == 1)
      return make_error<Postponed>("claim");
    return StepGraph{saying("done")};
  }});
  graph.add({.action = [&](StepContext &) {
    EXPECT_EQ(runs, 1);
    cache.claims().release("claim");
  }});
  EXPECT_EQ(cantFail(run(graph, /*threads=*/1)).err, "done");
}

TEST_F(Steps, AReaderWaitsForAllWithinItsWriter) {
  StepGraph graph;
  graph.add({.out = {"artifact"}, .action = [&](StepContext &) {
               return StepGraph{counted("first"), counted("second")};
             }});
  graph.add({.in = {"artifact"}, .action = [&](StepContext &) { EXPECT_EQ(runs, 2); }});
  cantFail(run(graph));
  std::ranges::reverse(graph);
  EXPECT_EQ(toString(run(graph).takeError()),
            "kerf has planned to read 'artifact' before it is made");
}

TEST_F(Steps, OtherStepsComeBeforeTasksAndThenTheLongestPath) {
  std::string order;
  auto noting = [&](char name) { return [&order, name](StepContext &) { order += name; }; };
  StepGraph graph;
  graph.add({.action = noting('3'), .task = Timeline::Task(), .instructions = 5});
  graph.add({.out = {"a"}, .action = noting('1'), .task = Timeline::Task(), .instructions = 1});
  graph.add({.in = {"a"}, .action = noting('2'), .task = Timeline::Task(), .instructions = 9});
  graph.add({.action = noting('0')});
  cantFail(run(graph, 1));
  EXPECT_EQ(order, "0123");
}

TEST_F(Steps, AMissingResultIsComputedOnce) {
  Timeline timeline;
  Result result = cantFail(run({counted("same"), counted("same"), counted("same")}, 3, timeline));
  EXPECT_EQ(result.values, Record{"value"});
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(timeline.counters, (Counters{{"bucket_hit", 2}, {"bucket_miss", 1}}));
}

TEST_F(Steps, AnEntryCanBeAFile) {
  std::string path = scratch->path("file");
  Step step = counted("file");
  step.cache->files = {path};
  step.cache->masks.add("FOLDER", "first");
  cantFail(writeFile(path, "in first"));
  cantFail(run({step}));

  step.cache->masks = {};
  step.cache->masks.add("FOLDER", "second");
  cantFail(run({step}));
  EXPECT_EQ(runs, 1);
  EXPECT_EQ(contentsOf(path), "in second");
}

TEST_F(Steps, NothingIsStoredAroundAStepThatCannotBeRepeated) {
  Step step = counted("outer");
  step.action = [&](StepContext &) {
    ++runs;
    return StepGraph{{.result = {.isRepeatable = false}}};
  };
  cantFail(run({step}));
  cantFail(run({step}));
  EXPECT_EQ(runs, 2);
}

TEST_F(Steps, AFailureLeavesNoOutputAndStartsNoMore) {
  StepGraph graph;
  graph.then(
      [&](StepContext &context) { return context.outputs.write(scratch->path("out"), "x"); });
  graph.add({.followsAll = true, .job = {{"/bin/sh", "-c", "echo broken >&2; exit 3"}}});
  graph.then([&](StepContext &) { ++runs; });
  EXPECT_EQ(toString(run(graph).takeError()), "sh failed: broken");
  EXPECT_EQ(runs, 0);
  EXPECT_FALSE(sys::fs::exists(scratch->path("out")));
}

} // namespace
