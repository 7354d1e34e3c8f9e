#include "steps/MachineSlots.h"

#include <gtest/gtest.h>
#include <sched.h>
#include <thread>

using namespace kerf;

namespace {

/// Runs `test` on one core, since kerfs with other cores to run on keep another count.
void runApart(llvm::function_ref<void()> test) {
  std::thread([&] {
    cpu_set_t one{};
    CPU_SET(::sched_getcpu(), &one);
    ASSERT_EQ(::sched_setaffinity(0, sizeof one, &one), 0);
    test();
  }).join();
}

std::unique_ptr<MachineSlots> join(bool isCounted = false) {
  return llvm::cantFail(MachineSlots::join(/*cores=*/3, isCounted));
}

TEST(MachineSlots, CommandsShareTheCores) {
  runApart([] {
    std::unique_ptr<MachineSlots> first = join();
    EXPECT_TRUE(first->tryTake() && first->tryTake());
    EXPECT_FALSE(first->tryTake() || first->areWanted());

    std::unique_ptr<MachineSlots> second = join();
    EXPECT_EQ(first->sharers(), 2U);
    EXPECT_TRUE(first->areWanted());
    first->giveBack();
    EXPECT_FALSE(first->areWanted() || second->tryTake());

    first.reset();
    EXPECT_TRUE(second->tryTake() && second->tryTake());
    EXPECT_EQ(second->sharers(), 1U);
  });
}

TEST(MachineSlots, ACommandThatKerfStartedIsCountedOnce) {
  runApart([] {
    std::unique_ptr<MachineSlots> compile = join(), link = join(/*isCounted=*/true);
    EXPECT_TRUE(link->tryTake() && link->tryTake());
    EXPECT_FALSE(link->tryTake());
  });
}

} // namespace
