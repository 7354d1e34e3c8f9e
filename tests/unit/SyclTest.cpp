#include "sycl/Properties.h"
#include "sycl/Toolchain.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

namespace kerf::sycl {
namespace {

std::string printed(const PropertySet &set) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  set.print("set", stream);
  return text;
}

TEST(SyclProperties, BytesAreEncodedFromTheLowestBit) {
  PropertySet set;
  set.setBytes("empty", "");
  set.setBits("bits", {true, false, true});
  set.setArray<uint32_t>("word", {42});
  set.setBytes("string", "asan");
  EXPECT_EQ(printed(set), "[SYCL/set]\n"
                          "empty=2|AAAAAAAAAAA\n"
                          "bits=2|DAAAAAAAAAQB\n"
                          "word=2|gAAAAAAAAAgKAAAA\n"
                          "string=2|gAAAAAAAAAQYzFmb\n");
}

TEST(SyclProperties, AKeyKeepsItsPlaceAndTakesItsLastValue) {
  PropertySet set;
  set.setNumber("b", 1);
  set.setNumber("a", UINT32_MAX);
  set.setNumber("b", 2);
  EXPECT_EQ(printed(set), "[SYCL/set]\nb=1|2\na=1|4294967295\n");
}

TEST(SyclProperties, AnOptionalSetIsPrintedOnlyIfAskedFor) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  auto module = llvm::parseAssemblyString(
      R"(define spir_kernel void @k() "sycl-optlevel"="2" { ret void })", problem, context);
  ASSERT_TRUE(module);
  Options options;
  llvm::Function *entryPoints[] = {module->getFunction("k")};
  auto print = [&](const std::string &name) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    printProperties({.module = *module, .options = options, .entryPoints = entryPoints}, stream);
    size_t start = text.find("[SYCL/" + name + "]");
    return start == std::string::npos ? "" : text.substr(start, text.find('[', start + 1) - start);
  };

  EXPECT_EQ(print("misc properties"), "[SYCL/misc properties]\noptLevel=1|2\n");
  EXPECT_EQ(print("kernel names"), "");
  options.propertySets.kernelNames = true;
  EXPECT_EQ(print("kernel names"), "[SYCL/kernel names]\nk=1|1\n");
}

std::string verdictOn(llvm::StringRef producer, unsigned ours) {
  std::string verdict;
  auto onWarning = [&](std::string_view message) { verdict = "warning: " + std::string(message); };
  if (Error error = checkToolchain("in.bc", producer, ours, onWarning))
    return "error: " + toString(std::move(error));
  return verdict;
}

TEST(SyclToolchain, OneThatIsNewEnoughOrUnknownPasses) {
  for (const char *producer :
       {"Intel.oneAPI.DPCPP.Compiler_2025.3.2", "LLVM21.1.8", "LLVM22.0.0git",
        "Intel.oneAPI.DPCPP.Compiler_2026.0.0", "Intel.oneAPI.DPCPP.Compiler_next", "Other", ""})
    EXPECT_EQ(verdictOn(producer, 21), "") << producer;
}

TEST(SyclToolchain, AnOlderIntelReleaseIsRefusedWithTheFix) {
  std::string verdict = verdictOn("Intel.oneAPI.DPCPP.Compiler_2025.3.2", 22);
  EXPECT_TRUE(verdict.starts_with("error: in.bc")) << verdict;
  EXPECT_TRUE(verdict.ends_with("build kerf on LLVM 21")) << verdict;

  verdict = verdictOn("Intel.oneAPI.DPCPP.Compiler_2024.2.1", 21);
  EXPECT_TRUE(verdict.starts_with("error: in.bc")) << verdict;
  EXPECT_TRUE(verdict.ends_with("upgrade the toolchain to LLVM 21, or use its own sycl-post-link"))
      << verdict;
}

TEST(SyclToolchain, OnlyATestedReleaseIsServedInABuild) {
  auto isServed = [](const char *release, unsigned ours) {
    return reasonToLeave(intelProducer.str() + release, ours).empty();
  };
  EXPECT_TRUE(isServed("2025.3.0", 21));
  EXPECT_TRUE(isServed("2025.3.2", 21));
  EXPECT_FALSE(isServed("2025.3.2", 22));
  for (const char *release : {"2024.2.1", "2025.1.0", "2025.2.0", "2025.4.0", "2026.0.0", "next"})
    EXPECT_FALSE(isServed(release, 21)) << release;
  EXPECT_NE(reasonToLeave("LLVM21.0.0git", 21), "");
}

TEST(SyclToolchain, AnOlderLlvmGetsAWarning) {
  EXPECT_EQ(verdictOn("LLVM21.1.8", 22),
            "warning: in.bc: written by LLVM21.1.8, which may not read the LLVM 22 bitcode that "
            "this kerf writes; build kerf on LLVM 21");
}

} // namespace
} // namespace kerf::sycl
