// The public API, as a program that embeds kerf sees it.

#include "kerf/Split.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

#include <map>
#include <mutex>
#include <set>

using namespace llvm;

namespace {

constexpr StringLiteral program = R"(
target triple = "amdgcn-amd-amdhsa"
@count = internal addrspace(1) global i32 0
define internal void @bump() {
  store i32 1, ptr addrspace(1) @count
  ret void
}
define amdgpu_kernel void @red0() { call void @bump()  ret void }
define amdgpu_kernel void @blue() { call void @bump()  ret void }
define amdgpu_kernel void @red1() { ret void }
)";

using Names = std::set<std::string>;

/// Keeps the functions that each part defines, and its bytes.
struct Collector {
  Error operator()(const kerf::Part &part) {
    LLVMContext context;
    Expected<std::unique_ptr<Module>> module = part.load(context);
    if (!module)
      return module.takeError();
    EXPECT_FALSE(verifyModule(**module, &errs()));
    std::scoped_lock lock(mutex);
    for (const Function &function : **module)
      if (!function.isDeclaration())
        functions[part.index].insert(function.getName().str());
    bytes[part.index] = part.bitcode.getBuffer().str();
    categories[part.index] = part.category.str();
    count = part.count;
    return Error::success();
  }

  std::mutex mutex;
  std::map<unsigned, Names> functions;
  std::map<unsigned, std::string> bytes, categories;
  unsigned count = 0;
};

std::string print(const Module &module) {
  std::string text;
  raw_string_ostream(text) << module;
  return text;
}

TEST(Library, SplitsAModuleWithoutChangingIt) {
  LLVMContext context;
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssemblyString(program, problem, context);
  std::string before = print(*module);

  Collector parts;
  ASSERT_EQ(toString(kerf::splitIntoParts(*module, 8, parts)), "");
  EXPECT_EQ(parts.count, 3U);
  std::set<Names> found;
  for (const auto &[index, names] : parts.functions)
    found.insert(names);
  EXPECT_EQ(found, (std::set<Names>{{"red0", "bump"}, {"blue", "bump"}, {"red1"}}));
  EXPECT_EQ(print(*module), before);
}

TEST(Library, GivesTheSameBytesOnAnyNumberOfThreads) {
  Collector one, many;
  ASSERT_EQ(toString(kerf::splitIntoParts({program, "in"}, 3, one, {.threads = 1})), "");
  ASSERT_EQ(toString(kerf::splitIntoParts({program, "in"}, 3, many, {.threads = 4})), "");
  EXPECT_EQ(one.bytes.size(), 3U);
  EXPECT_EQ(one.bytes, many.bytes);
}

TEST(Library, SplitsByTheCallersCategories) {
  auto colourOf = [](const Function &function) -> std::optional<std::string> {
    if (function.hasLocalLinkage())
      return std::nullopt;
    return function.getName().rtrim("01").str();
  };
  std::vector<std::string> warnings;
  kerf::SplitOptions options{.warn = [&](std::string_view text) { warnings.emplace_back(text); }};

  Collector images;
  ASSERT_EQ(toString(kerf::splitByCategory({program, "in"}, colourOf, images, options)), "");
  EXPECT_EQ(images.categories, (std::map<unsigned, std::string>{{0, "red"}, {1, "blue"}}));
  EXPECT_EQ(images.functions[0], (Names{"red0", "red1", "bump"}));
  EXPECT_EQ(images.functions[1], (Names{"blue", "bump"}));
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(StringRef(warnings[0]).starts_with("in: mutable variable 'count'"));
}

TEST(Library, ACallbacksErrorStopsTheSplit) {
  unsigned calls = 0;
  auto fail = [&](const kerf::Part &) {
    ++calls;
    return createStringError("no room");
  };
  EXPECT_EQ(toString(kerf::splitIntoParts({program, "in"}, 3, fail, {.threads = 1})), "no room");
  EXPECT_EQ(calls, 1U);
}

TEST(Library, ReportsBadInputAsAnError) {
  Collector parts;
  EXPECT_EQ(toString(kerf::splitIntoParts({program, "in"}, 0, parts)),
            "in: the number of parts must be at least 1");
  EXPECT_EQ(toString(kerf::splitIntoParts({"nonsense", "in"}, 2, parts)),
            "in:1:1: expected top-level entity");
  EXPECT_TRUE(parts.bytes.empty());
}

} // namespace
