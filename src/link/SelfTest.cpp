#include "link/SelfTest.h"

#include "compile/Pipeline.h"
#include "ir/Source.h"
#include "target/amdgpu/CodeObjects.h"
#include "target/amdgpu/Machine.h"

#include "llvm/Object/ELFObjectFile.h"

#include <map>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral testModule = R"(
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison, align 4
@target = protected addrspace(1) global ptr @pointedTo

define internal fastcc i32 @leaf(i32 %n) noinline norecurse nounwind {
  %frame = alloca [24 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %frame, i32 %n
  store volatile i32 %n, ptr addrspace(5) %slot
  call void asm sideeffect "", "~{v45},~{s50}"()
  %cell = getelementptr i32, ptr addrspace(3) @tile, i32 %n
  %value = load volatile i32, ptr addrspace(3) %cell
  ret i32 %value
}
define hidden i32 @north(i32 %n) noinline nounwind {
  %inner = call i32 @south(i32 %n)
  %sum = add i32 %inner, %n
  ret i32 %sum
}
define hidden i32 @south(i32 %n) noinline nounwind {
  %inner = call i32 @north(i32 %n)
  %product = mul i32 %inner, %n
  ret i32 %product
}
define internal i32 @pointedTo(i32 %n) noinline nounwind {
  call void asm sideeffect "", "~{v70}"()
  ret i32 %n
}
define amdgpu_kernel void @calls(ptr addrspace(1) %out, i32 %n) {
  %kept = load i32, ptr addrspace(1) %out
  %result = call fastcc i32 @leaf(i32 %n)
  %sum = add i32 %result, %kept
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
define amdgpu_kernel void @recurses(ptr addrspace(1) %out, i32 %n) {
  %result = call i32 @south(i32 %n)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
define amdgpu_kernel void @callsIndirectly(ptr addrspace(1) %out, i32 %n) {
  %callee = load ptr, ptr addrspace(1) @target
  %result = call i32 %callee(i32 %n)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
)";

/// Keeps the object that the pipeline makes.
struct Collector final : Linker {
  explicit Collector(StringRef module) : module(module, "the self-test") {}

  Expected<ResolvedModule> resolve() override { return ResolvedModule{.contents = module}; }
  void warn(StringRef) override {}
  Error link(std::vector<std::string> objects) override {
    object = std::move(objects.front());
    return Error::success();
  }

  MemoryBufferRef module;
  std::string object;
};

/// Returns the bytes of each function and kernel descriptor, in which no address is filled in yet.
std::map<std::string, std::string> readCode(StringRef object) {
  std::map<std::string, std::string> code;
  auto file = expectedToOptional(object::ELF64LEObjectFile::create({object, ""}));
  if (!file)
    return code;
  for (object::ELFSymbolRef symbol : file->symbols()) {
    StringRef name = cantFail(symbol.getName());
    object::section_iterator section = cantFail(symbol.getSection());
    if (section != file->section_end() &&
        (symbol.getELFType() == ELF::STT_FUNC || name.ends_with(".kd")))
      code[name.str()] =
          cantFail(section->getContents()).substr(cantFail(symbol.getValue()), symbol.getSize());
  }
  return code;
}

/// Returns the first difference, or nothing.
Expected<std::string> compare(const Toolchain &toolchain, const CodegenOptions &codegen,
                              const Services &outer) {
  Expected<Source> source = Source::fromBuffer({testModule, ""}, {}, defaultDataLayout, {});
  if (!source)
    return source.takeError();
  Expected<LldRun> theirs = compileWithLld(toolchain, codegen, source->bytes(), LldOutput::Object,
                                           withoutOptimizer.str());
  if (!theirs)
    return theirs.takeError();
  if (theirs->hasFailed)
    return makeError("lld cannot compile it");

  Cache noCache({});
  Timeline timeline;
  Services services{.cache = noCache, .timeline = timeline, .workerCommand = outer.workerCommand};
  Collector ours(source->bytes());
  if (Error error = runPipeline(ours, *createAMDGPUBackEnd({toolchain.lld.front()}),
                                {.codegen = codegen, .threads = 1}, services))
    return error;
  if (!timeline.fallback.empty())
    return "kerf ended up " + timeline.fallback;
  std::map<std::string, std::string> wanted = readCode(theirs->output),
                                     found = readCode(ours.object);
  for (const auto &[name, bytes] : wanted)
    if (found[name] != bytes)
      return "'" + name + "' is not as lld compiles it";
  return wanted.empty() ? "lld made no code" : "";
}

} // namespace

std::string runSelfTest(const Toolchain &toolchain, const CodegenOptions &given,
                        Services &services) {
  CodegenOptions codegen{.cpu = given.cpu};
  Key key = toolchain.key().add("self-test").add(buildIdentity()).add(codegen.cpu);
  Record verdict = services.cache.load(key).value_or(Record());
  if (verdict.empty()) {
    // A failure to run is not remembered, since the machine may have been short of something.
    Expected<std::string> difference = compare(toolchain, codegen, services);
    if (difference)
      services.cache.store(key, {*difference});
    verdict = {difference ? *difference : toString(difference.takeError())};
  }
  return verdict.front().empty() ? "" : "in the native engine's self-test, " + verdict.front();
}

} // namespace kerf
