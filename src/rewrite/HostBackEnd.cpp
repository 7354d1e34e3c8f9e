// The host's code does not change with a kernel's body, but for the device code that it embeds. So
// it is compiled with a placeholder for that, beside the device's side:
//
//   front end -> text -> back end, cached by the text -> object --+
//   device code --------------------------------------------------+-> the same with that embedded
//
// OpenMP's driver has a job for each of the two halves, and its device jobs wait for the first.

#include "rewrite/HostBackEnd.h"

#include "compile/RestoreObject.h"
#include "compile/StepMisses.h"
#include "driver/DeviceFlags.h"
#include "driver/FlagTable.h"
#include "pause/RegionTable.h"
#include "support/Signature.h"
#include "text/Whereabouts.h"

#include "llvm/Object/ELF.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral placeholder = "kerf.gpu.binary.";

/// Puts `binary` in the place of the placeholder, which starts a section of its own. The section
/// moves to the end of the file, so that nothing else has to.
Error embed(std::string &object, StringRef binary) {
  // A source with no kernel and no device variable embeds nothing.
  if (!StringRef(object).contains(placeholder))
    return Error::success();
  using File = object::ELFFile<object::ELF64LE>;
  Expected<File> file = File::create(object);
  Expected<File::Elf_Shdr_Range> sections = file ? file->sections() : file.takeError();
  if (!sections)
    return sections.takeError();
  auto contentsOfSection = [&](const File::Elf_Shdr &section) {
    return StringRef(object).substr(section.sh_offset, section.sh_size);
  };
  auto holdsIt = [&](const File::Elf_Shdr &section) {
    // The object may be a cache's, so its sizes are checked before anything is written.
    constexpr uint64_t mostAlignment = 1 << 21;
    return section.sh_type != ELF::SHT_NOBITS && section.sh_addralign <= mostAlignment &&
           contentsOfSection(section).size() == section.sh_size &&
           contentsOfSection(section).rtrim('\0') == placeholder;
  };
  if (count_if(*sections, holdsIt) != 1)
    return makeError("the host's object has no section of its own for the device code");
  auto &home = const_cast<File::Elf_Shdr &>(*find_if(*sections, holdsIt));
  std::string contents = binary.str() + contentsOfSection(home).substr(placeholder.size()).str();

  uint64_t offset = home.sh_offset, size = home.sh_size, alignment = home.sh_addralign;
  for (const File::Elf_Shdr &table : *sections) {
    auto symbols = file->symbols(table.sh_type == ELF::SHT_SYMTAB ? &table : nullptr);
    if (!symbols)
      return symbols.takeError();
    for (const File::Elf_Sym &symbol : *symbols)
      if (symbol.st_shndx == &home - sections->begin() && symbol.st_size == size)
        const_cast<File::Elf_Sym &>(symbol).st_size = contents.size();
  }
  std::fill_n(object.begin() + offset, size, '\0');
  home.sh_offset = alignTo(object.size(), std::max<uint64_t>(alignment, 1));
  home.sh_size = contents.size();
  object.resize(home.sh_offset);
  object += contents;
  return Error::success();
}

/// Adds kerf's name to `.comment`, which moves to the end of the file too. Bitcode has no such
/// section, nor has an object whose user has asked for `-fno-ident`.
void sign(std::string &object) {
  using File = object::ELFFile<object::ELF64LE>;
  if (!object.starts_with("\177ELF\2\1"))
    return;
  File file = cantFail(File::create(object));
  for (const File::Elf_Shdr &section : cantFail(file.sections())) {
    if (cantFail(file.getSectionName(section)) != ".comment" ||
        section.sh_type != ELF::SHT_PROGBITS)
      continue;
    std::string contents = object.substr(section.sh_offset, section.sh_size) + signature() + '\0';
    std::fill_n(object.begin() + section.sh_offset, section.sh_size, '\0');
    const_cast<File::Elf_Shdr &>(section).sh_offset = object.size();
    const_cast<File::Elf_Shdr &>(section).sh_size = contents.size();
    object += contents;
    return;
  }
}

bool assemblyIncludesFile(StringRef module) {
  for (size_t at = 0; (at = module.find(" asm", at + 1)) != StringRef::npos;)
    if (includesFile(module.substr(at).split('\n').first))
      return true;
  return false;
}

class HostJob {
public:
  HostJob(const Step &step, StringRef source, size_t number, const SourceJobs &jobs);

  /// Returns the step for OpenMP's `first` job, whose module the host's job then compiles.
  Step planFirstJob(const Step &first, std::shared_ptr<HostJob> self);
  StepGraph plan(const Step &step, std::shared_ptr<HostJob> self);

private:
  Error runWhole(StepContext &context);
  StepGraph planBackEnd(Result &frontEnd);
  Error runBackEnd(StepContext &context, const std::vector<std::string> &words);
  bool readsModule() const { return job.valueOf("-x") == "ir"; }
  bool needsLanguage() const;
  Error finish(StepContext &context);

  Job job;
  const SourceJobs &jobs;
  History::Topic topic;
  /// The job has the placeholder's file in the place of this one, unless that is empty.
  std::string binary, name;
  Refusal obstacle;
  std::string module, object, printed;
  HiddenWhereabouts hidden;
  /// These are the lookups that have led to the module, and whether they are all.
  std::vector<Lookup> lookups;
  bool isSure = false;
  /// The object follows from the module alone, and the back end has said nothing.
  bool isQuiet = false;
};

HostJob::HostJob(const Step &step, StringRef source, size_t number, const SourceJobs &jobs)
    : job(step.job), jobs(jobs), topic(jobs.surroundings.history.topic(source, "host")),
      name(jobs.scratch.path("host." + Twine(number))) {
  obstacle = findObstacle(job);
  if (readsModule())
    job.words.back() = name + ".whole.ll";
  // Bitcode cannot be patched, and a sanitizer records the size of each variable.
  Triple triple(job.valueOf("-triple"));
  bool canBePatched = job.has("-emit-obj") && triple.isOSBinFormatELF() && triple.isArch64Bit() &&
                      triple.isLittleEndian() && job.suffixOf("-fsanitize=").empty() &&
                      job.suffixOf("-fembed-bitcode").empty() && !job.has("-ffat-lto-objects");
  if (!canBePatched || (readsModule() && step.in.size() != 2))
    obstacle.add(Counter::WholeModule, "its output is not a plain object");
  if (canBePatched && step.in.size() == 1U + readsModule() &&
      is_contained(step.in, embeddedFileOf(job))) {
    binary = embeddedFileOf(job);
    for (std::string &word : job.words)
      if (word.ends_with(binary))
        word.replace(word.size() - binary.size(), binary.size(), name + ".placeholder");
  }
}

Step HostJob::planFirstJob(const Step &first, std::shared_ptr<HostJob> self) {
  Step step = first;
  step.name = "host front end";
  std::erase(step.job.words, "-disable-llvm-passes");
  step.action = [this, self = std::move(self)](StepContext &context) -> Error {
    Step &own = context.step;
    if (Error error =
            jobs.frontEnds.printModule(own.job, jobs.identity, context, /*keepsOrderOfUses=*/true)
                .moveInto(module))
      return error;
    return joinErrors(writeFile(job.words.back(), module),
                      writeRegionTable(own.out.front(), module, own.result.lookups));
  };
  return step;
}

StepGraph HostJob::plan(const Step &step, std::shared_ptr<HostJob> self) {
  StepGraph steps;
  if (obstacle) {
    steps.then("host", [this](StepContext &context) { return runWhole(context); }).job = job;
    steps.back().result.choices = {"not caching the host's back end, because " + obstacle.reason};
  } else if (readsModule()) {
    steps.then([this](StepContext &context) { return planBackEnd(context.previous); });
  } else {
    steps
        .then("host front end",
              [this](StepContext &context) {
                return jobs.frontEnds
                    .printModule(job, jobs.identity, context, /*keepsOrderOfUses=*/true)
                    .moveInto(module);
              })
        .job = job;
    steps.then([this](StepContext &context) { return planBackEnd(context.previous); });
  }
  steps.then([this](StepContext &context) { object = std::move(context.previous.values.front()); });

  Step start{.in = step.in, .out = {name}};
  std::erase(start.in, binary);
  start.action = [self, steps](StepContext &) -> Expected<StepGraph> {
    if (Error error = writeFile(self->name + ".placeholder", placeholder))
      return error;
    return steps;
  };
  Step end{.in = step.in, .out = step.out, .action = [this](StepContext &context) {
             return finish(context);
           }};
  end.in.push_back(name);
  return {start, end};
}

Error HostJob::runWhole(StepContext &context) {
  Result &result = context.step.result;
  printed.clear();
  // No log has the libraries that the compiler loads for plugins.
  result.isRepeatable &= obstacle.counter != Counter::SideOutput && !job.has("-load") &&
                         job.suffixOf("-fpass-plugin=").empty();
  // The module's path is drawn anew for each command.
  result.isRepeatable &= !readsModule();
  return jobs.frontEnds.runWhole(job, jobs.identity, context)
      .moveInto(result.values.emplace_back());
}

/// Given IR, clang ignores the language's options. Of those about arithmetic, each function has its
/// own, but for whether any operations may be fused. Early x86 processors cannot do that.
bool HostJob::needsLanguage() const {
  if (readsModule())
    return false;
  bool mayFuse =
      !job.valueOf("-triple").starts_with("x86_64") || StringRef(module).contains("+fma");
  return any_of(readFlags(job.words), [&](const Flag &flag) {
    return flag.role == Role::Language &&
           (mayFuse || flag.words.size() > 1 || flag.spelling().contains("model") ||
            flag.spelling().contains("token"));
  });
}

StepGraph HostJob::planBackEnd(Result &frontEnd) {
  printed = std::exchange(frontEnd.err, "");
  lookups = frontEnd.lookups;
  isSure = frontEnd.isRepeatable;
  std::vector<std::string> words = {job.words[0], job.words[1], "-emit-obj"};
  append_range(words, ArrayRef(afterFrontEnd(job).flags).drop_back(2));
  for (const Flag &flag : readFlags(job.words))
    if (flag.spelling().starts_with("-W") || flag.spelling().starts_with("-debug-info-kind="))
      append_range(words, flag.words);

  // If the job itself has to run, its object has the true names and paths. `-fjmc` makes names from
  // the paths.
  if (!needsLanguage() && !job.has("--crel") && !job.has("-fjmc"))
    hidden = hideWhereabouts(module, {.folder = job.suffixOf("-fdebug-compilation-dir=")});

  Step step{.name = "host", .job = job};
  step.action = [this, words](StepContext &context) { return runBackEnd(context, words); };
  step.result.isRepeatable = !assemblyIncludesFile(module);
  if (jobs.surroundings.cache.isEnabled() && step.result.isRepeatable) {
    std::string text = module;
    Masks checksums = needsLanguage() ? hideChecksums(text) : Masks();
    Key key = jobs.toolchain.key()
                  .add("host")
                  .add(buildIdentity())
                  .addList(ArrayRef(words).drop_front())
                  .add(text);
    step.cache = {
        .hit = Counter::HostHit, .keys = {key}, .masks = checksums, .choose = [this](Entry &entry) {
          // The key has all that the code depends on, but not the places of messages.
          entry.lookups.clear();
          return firstKeyIf(isQuiet);
        }};
    Record flags(words.begin() + 1, words.end());
    explainHost(step, topic, {topic.history, jobs.toolchain, pack(flags), jobs.identity, flags},
                text, job.suffixOf("-cuid="));
  }
  return {step};
}

/// Only the job itself can give the back end's messages their places, and judge them.
Error HostJob::runBackEnd(StepContext &context, const std::vector<std::string> &words) {
  Job half{words};
  half.words.insert(half.words.end(), {"-x", "ir", name + ".ll", "-o", "-"});
  if (readsModule())
    half.words.push_back("-fembed-offload-object=" + embeddedFileOf(job).str());
  if (!needsLanguage()) {
    if (Error error = writeFile(name + ".ll", module))
      return error;
    Expected<ProcessResult> run = context.run(half);
    if (!run)
      return run.takeError();
    if (run->status == 0 && run->err.empty()) {
      isQuiet = true;
      context.step.result.values = {std::move(run->out)};
      return Error::success();
    }
  }
  std::string earlier = printed;
  Error error = runWhole(context);
  printed = std::exchange(context.step.result.err, "");
  isQuiet = needsLanguage() && printed == earlier && isSure && context.step.result.isRepeatable &&
            !jobs.surroundings.cache.observer().findChange(lookups);
  if (!readsModule())
    context.step.result.choices.push_back(
        "running the host's front end twice, because " +
        std::string(needsLanguage() ? "its back end needs the language's options"
                                    : "its back end has messages"));
  return error;
}

Error HostJob::finish(StepContext &context) {
  context.step.result.err = printed;
  if (Error error = restoreObject(object, hidden))
    return error;
  sign(object);
  if (!binary.empty()) {
    Expected<std::string> code = readFile(binary);
    if (Error error = code ? embed(object, *code) : code.takeError())
      return error;
  }
  return writeFile(job.output(), object);
}

} // namespace

void compileHostApart(StepGraph &graph, const SourceJobs &jobs) {
  for (size_t place = 0; place < graph.size();) {
    const Step &step = graph[place];
    const Job &job = step.job;
    auto first = find_if(graph, [&](const Step &other) {
      return isForHost(other.job) && is_contained(other.out, sourceOf(job));
    });
    if (!isForHost(job) || job.output().empty() ||
        (modelOf(job) == Model::OpenMp && first == graph.end())) {
      ++place;
      continue;
    }
    auto host = std::make_shared<HostJob>(step, sourceOf(first == graph.end() ? job : first->job),
                                          place, jobs);
    if (first != graph.end())
      *first = host->planFirstJob(*first, host);
    place = graph.replace(place, host->plan(step, host));
  }
}

} // namespace kerf
