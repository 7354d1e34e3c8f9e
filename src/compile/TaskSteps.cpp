#include "compile/TaskSteps.h"

#include "support/Demangle.h"
#include "toolchain/PieceCompiler.h"

#include "llvm/Object/ELF.h"

using namespace llvm;

namespace kerf {
namespace {

/// The estimate is meant to be high. The request's size stands for debug info and data.
uint64_t estimateMemory(uint64_t instructions, uint64_t requestBytes) {
  return (uint64_t{64} << 20) + instructions * (8 << 10) + requestBytes * 32;
}

Expected<Record> runTask(const CompileOptions &options, const Record &record) {
  std::optional<TaskRequest> request = TaskRequest::fromRecord(record);
  if (!request)
    return makeError("the request is damaged");
  Expected<TaskResult> result = compilePiece(options.toolchain, options.codegen, *request);
  if (!result)
    return result.takeError();
  if (!result->error.empty())
    return makeError(options.quotesErrors ? result->error : "the code generator reports an error");
  return std::move(*result).toRecord();
}

Error blame(const Timeline::Task &record, const std::string &problem) {
  if (!record.functions)
    return makeError("in the variables or the module's assembly: " + problem);
  std::string readable = readableName(record.name);
  return makeError("in function '" + record.name + "'" +
                   (readable == record.name ? "" : " (" + readable + ")") +
                   (record.functions > 1 ? " or one compiled with it: " : ": ") + problem);
}

Expected<TaskResult> toResult(Record record) {
  if (std::optional<TaskResult> result = TaskResult::fromRecord(std::move(record)))
    return std::move(*result);
  return makeError("the result of a bucket is damaged");
}

/// Merging trusts an object's sections, so those of a stored one must lie within it.
bool isWholeResult(const Record &values) {
  std::optional<TaskResult> result = TaskResult::fromRecord(values);
  if (!result || !StringRef(result->code).starts_with(ELF::ElfMagic))
    return result.has_value();
  auto file = expectedToOptional(object::ELF64LEFile::create(result->code));
  auto sections = file ? expectedToOptional(file->sections()) : std::nullopt;
  return sections && all_of(*sections, [&](const auto &section) {
           return section.sh_type == ELF::SHT_NOBITS ||
                  !errorToBool(file->getSectionContents(section).takeError());
         });
}

} // namespace

TaskSteps::TaskSteps(const CompileOptions &options, const History::Topic &topic, const Index &index,
                     bool areRepeatable)
    : options(options), source(topic.subject()),
      reasonNotToCache(!topic.history.cache.isEnabled() ? "the cache is off"
                       : !areRepeatable
                           ? "its assembly or an option may read a file that no key has"
                           : ""),
      toolsKey(options.toolchain.key()), toolsIdentity(reasonNotToCache.empty() || options.mayTravel
                                                           ? topic.history.cache.digestOf(toolsKey)
                                                           : ""),
      setup(std::make_shared<std::string>(pack(
          {pack(options.codegen.toRecord()), pack(options.toolchain.toRecord()), toolsIdentity}))) {
  commonKey.add(buildIdentity()).addList(options.steering()).add(toolsIdentity);
  if (reasonNotToCache.empty())
    explainer.emplace(topic, options, toolsIdentity, index);
}

StepGraph TaskSteps::answer(TaskRequest request, Timeline::Task record, Accept accept) const {
  record.optimizes = optimizes(request.work);
  record.source = source;
  StepGraph graph;
  Step &step = graph.add({.task = std::move(record)});
  step.instructions = step.task->instructions;
  step.memory = estimateMemory(step.instructions, request.module.size());
  step.action = [this](StepContext &context) -> Error {
    const Step &own = context.step;
    if (Error error = runTask(options, own.errand->request).moveInto(context.step.result.values))
      return blame(*own.task, toString(std::move(error)));
    return Error::success();
  };
  Record sketch = explainer ? MissExplainer::sketch(request) : Record();
  step.errand = {setup, std::move(request).toRecord()};
  step.explainMiss = [this](const Step &own) {
    return explainer
               ? explainer->explain(own.task->name, *TaskRequest::fromRecord(own.errand->request))
               : reasonNotToCache;
  };
  if (explainer)
    step.cache = {.hit = Counter::BucketHit,
                  .keys = {Key(commonKey).addList(step.errand->request)},
                  .choose =
                      [this, instructions = step.instructions](Entry &entry) {
                        return firstKeyIf(
                            isWorthStoring(entry.values.front().size(), instructions) &&
                            toolsKey.isCurrent());
                      },
                  .accepts = isWholeResult};

  graph.then([this, sketch, accept = std::move(accept)](StepContext &context) {
    Expected<TaskResult> result = toResult(std::move(context.previous.values));
    if (result && explainer)
      explainer->note(sketch, std::move(result->outline));
    return result ? accept(std::move(*result)) : result.takeError();
  });
  return graph;
}

Expected<TaskResult> TaskSteps::answerNow(TaskRequest request) const {
  Expected<Record> record = runTask(options, std::move(request).toRecord());
  return record ? toResult(std::move(*record)) : record.takeError();
}

Expected<ErrandRunner> prepareForErrands(StringRef setup) {
  Record fields = unpack(setup).value_or(Record());
  fields.resize(3);
  auto codegen = CodegenOptions::fromRecord(unpack(fields[0]).value_or(Record()));
  auto toolchain = Toolchain::fromRecord(unpack(fields[1]).value_or(Record()));
  if (!codegen || !toolchain)
    return makeError("the batch is damaged");
  // kerf may have another path here, and what the probe has found still holds.
  if (toolchain->isOwn())
    toolchain->lld = Toolchain::own().lld;
  Key tools = toolchain->key();
  if (tools.digest() != fields[2])
    return fileError(toolchain->job ? toolchain->clang : toolchain->lld.front(),
                     "this machine lacks it, or has another one or other variables for it");
  return [tools, options = CompileOptions{*codegen, *toolchain}](const Record &request) {
    Expected<Record> result = runTask(options, request);
    if (result && !tools.isCurrent())
      result = makeError("a tool was replaced during the batch");
    return result;
  };
}

} // namespace kerf
