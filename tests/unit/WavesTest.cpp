#include "check/Waves.h"

#include <gtest/gtest.h>

using namespace kerf;

// The expected values are what llc prints as a kernel's occupancy.

TEST(Waves, FollowTheRegisterFile) {
  EXPECT_EQ(wavesOn("gfx900", {.vgprs = 24}), 10U);
  EXPECT_EQ(wavesOn("gfx900", {.vgprs = 25}), 9U);
  EXPECT_EQ(wavesOn("gfx90a", {.vgprs = 64}), 8U);
  EXPECT_EQ(wavesOn("gfx90a", {.vgprs = 65}), 7U);
  EXPECT_EQ(wavesOn("gfx1010", {.lanes = 32, .vgprs = 48}), 20U);
  EXPECT_EQ(wavesOn("gfx1100", {.lanes = 32, .vgprs = 96}), 16U);
  EXPECT_EQ(wavesOn("gfx1100", {.lanes = 32, .vgprs = 97}), 12U);
  EXPECT_EQ(wavesOn("gfx1100", {.lanes = 64, .vgprs = 96}), 8U);
  EXPECT_EQ(wavesOn("gfx1102", {.lanes = 32, .vgprs = 96}), 10U);
}

TEST(Waves, FollowTheDescriptorIfThatAsksForMore) {
  EXPECT_EQ(wavesOn("gfx90a", {.vgprs = 4, .vgprBlocks = 13}), 4U);
}

TEST(Waves, FollowSgprsOnlyBeforeGfx10) {
  EXPECT_EQ(wavesOn("gfx906", {.sgprs = 80}), 10U);
  EXPECT_EQ(wavesOn("gfx906", {.sgprs = 81}), 9U);
  EXPECT_EQ(wavesOn("gfx1030", {.lanes = 32, .sgprs = 106}), 16U);
}

TEST(Waves, FollowLdsAndTheWorkgroup) {
  EXPECT_EQ(wavesOn("gfx942", {.workgroupSize = 256, .lds = 32768}), 2U);
  EXPECT_EQ(wavesOn("gfx942", {.workgroupSize = 1024, .lds = 32768}), 8U);
  EXPECT_EQ(wavesOn("gfx950", {.workgroupSize = 256, .lds = 32768}), 5U);
  Demands wide{.lanes = 32, .workgroupSize = 256, .lds = 40000};
  EXPECT_EQ(wavesOn("gfx1100", wide), 4U);
  wide.spansTwoUnits = true;
  EXPECT_EQ(wavesOn("gfx1100", wide), 6U);
}

TEST(Waves, AreNotGuessedForAnUnknownProcessor) { EXPECT_EQ(wavesOn("gfx9999", {}), std::nullopt); }
