// `kerf verify` checks that the parts or images in a folder add up to their input.

#include "report/PlanJson.h"
#include "support/Path.h"
#include "tools/PlanFlags.h"
#include "verify/Verifier.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {

static Expected<PlanDescription> readPlan(StringRef folder) {
  std::string path = pathIn(folder, "plan.json");
  Expected<std::unique_ptr<MemoryBuffer>> file = readInput(path);
  if (!file)
    return file.takeError();
  Expected<PlanDescription> plan = readPlanJson((*file)->getBuffer());
  if (!plan)
    return fileError(path, toString(plan.takeError()));

  Expected<std::vector<std::string>> present = findPartFiles(folder);
  if (!present)
    return present.takeError();
  StringSet<> listed;
  for (std::string &name : plan->files)
    listed.insert(name = pathIn(folder, name));
  for (const std::string &part : *present)
    if (!listed.contains(part))
      return fileError(part, "plan.json does not list this part");
  return plan;
}

static Error addPart(Verifier &verifier, const std::string &path, const Tool &tool) {
  Expected<std::unique_ptr<MemoryBuffer>> file = readInput(path);
  if (!file)
    return file.takeError();
  Expected<Source> source = Source::fromBuffer(**file, tool.warnings(), nullptr, tool.journal());
  if (!source)
    return source.takeError();
  auto part = NativeProgram::load(std::move(*source), /*threads=*/1, tool.warnings());
  if (!part)
    return part.takeError();
  verifier.addPart(**part);
  return Error::success();
}

Error runVerify(Tool &tool) {
  cl::opt<std::string> path(cl::Positional, cl::Required, cl::desc("<input>"));
  cl::opt<std::string> folder(cl::Positional, cl::Required, cl::desc("<folder of parts>"));
  tool.parseFlags("Checks that the parts which kerf split wrote add up to their input.\n");
  tool.beginWork(path);

  Expected<Input &> input =
      loadFile(tool, path, {.threads = tool.claimThreads(0), .warn = tool.warnings()});
  if (!input)
    return input.takeError();
  Expected<PlanDescription> plan = readPlan(folder);
  if (!plan)
    return plan.takeError();
  bool areImages = plan->mode != "parts";
  Verifier verifier(input->native(), *input->target, areImages);
  for (const std::string &part : plan->files)
    if (Error error = addPart(verifier, part, tool))
      return error;

  constexpr size_t mostShown = 20;
  std::vector<std::string> faults = verifier.finish();
  for (const std::string &fault : ArrayRef(faults).take_front(mostShown))
    errs() << fault << '\n';
  if (!faults.empty())
    return fileError(folder, formatv("the parts do not add up to {0}: {1} fault{2}", input->name(),
                                     faults.size(), faults.size() == 1 ? "" : "s"));
  size_t count = plan->files.size();
  outs() << formatv("{0} {1}{2} up to {3}\n", count, areImages ? "image" : "part",
                    count == 1 ? " adds" : "s add", input->name());
  return Error::success();
}

} // namespace kerf
