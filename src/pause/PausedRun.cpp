#include "pause/PausedRun.h"

#include "driver/DeviceFlags.h"
#include "driver/IcpxPlan.h"
#include "pause/Neighbours.h"
#include "pause/Sharing.h"
#include "process/ProcessTable.h"
#include "steps/Postponed.h"
#include "text/SourceTraces.h"

#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral firstSharedLine = "// kerf\n";

bool startsWith(ArrayRef<std::string> list, ArrayRef<std::string> start) {
  return list.take_front(start.size()) == start;
}

} // namespace

PausedRun::PausedRun(const Job &job, const Key &surroundings, const PausingServices &services,
                     Finisher finisher)
    : job(job), services(services), finisher(finisher), flags(readFlags(job.words)),
      source(sourceOf(job)), searchPath(flags) {
  jobs[0] = job;
  if (size_t place = job.placeOfValue(hostModuleFlag))
    jobs[0].words[place] = std::string(pause::runPrefix) + pause::regionsName;
  jobs[0] = withRunFiles(jobs[0], files);
  jobs[1] = asSharedJob(jobs[0]);
  for (auto [own, family] : zip(jobs, families))
    family = Key(surroundings).addList(own.words).digest();
}

void PausedRun::explain(const Twine &words) const {
  services.context.step.result.choices.push_back(words.str());
}

bool PausedRun::takesChecksum() const {
  unsigned version = 0;
  return !lastValue(flags, "-debug-info-kind").empty() &&
         to_integer(lastValue(flags, "-dwarf-version"), version) && version >= 5;
}

Key PausedRun::noteKey(const Record &includes) const {
  return Key("not shared").add(families[1]).add(source).addList(includes);
}

/// Returns the most includes that the source starts with in common with one of the last that were
/// compiled alike. A source with no such neighbour is not shared, since its own run is more exact.
std::optional<Record> PausedRun::findSharedIncludes() {
  std::string obstacle = findObstacleToSharing(flags);
  if (contents.starts_with("\xEF\xBB\xBF"))
    obstacle = "the source has a byte order mark";
  if (!obstacle.empty()) {
    explain("not sharing a front end with other sources, because " + obstacle);
    return std::nullopt;
  }
  std::optional<Record> best;
  for (const std::string &other : meetNeighbours(services.cache, services.command, source))
    if (Record common = Opening(source, contents, searchPath)
                            .takeCommon({other, contentsOf(other), searchPath});
        !best || common.size() > best->size())
      best = std::move(common);
  return best;
}

/// Returns nothing if the process has read another text. The run is shared if there are `includes`.
std::optional<PausedRun::Attempt> PausedRun::layOut(std::optional<PausedState> base,
                                                    std::optional<Record> includes) const {
  Attempt attempt{.base = std::move(base), .includes = includes.value_or(Record())};
  const std::optional<PausedState> &old = attempt.base;
  std::string &text = attempt.text;
  if (!includes) {
    text = contents;
    attempt.leadingEnd = leading;
  } else {
    if (!attempt.opening.emplace(source, contents, searchPath).take(*includes) ||
        !services.cache.loadNote(noteKey(*includes)).empty())
      return std::nullopt;
    std::string rest = attempt.opening->remainder();
    std::string start = writeHandOver(includes->size(), source) + rest.substr(0, leading);
    text = old ? old->visible : firstSharedLine.str() + writeIncludes(*includes, 0);
    if (!old || old->source.empty()) {
      if (old)
        appendPages(text, writeIncludes(*includes, old->includes->size()));
      attempt.includesEnd = text.size();
      appendPages(text, start);
    }
    if (!text.ends_with(start))
      return std::nullopt;
    attempt.leadingEnd = text.size();
    text += StringRef(rest).substr(leading);
  }

  if (old && (!text.starts_with(old->visible) || (!includes && old->visible.size() != leading)))
    return std::nullopt;
  // A shared process must have room for the other sources too.
  if (!pad(text, old ? old->size : paddedSize(text.size(), includes ? 1 << 20 : 1 << 16)))
    return std::nullopt;
  return attempt;
}

/// A process that has `seen` the header as it is cannot be given another text for it. Nor can
/// OpenMP's, which would name the header's regions after that text's inode.
std::optional<PaddedHeader> PausedRun::padEditedHeader(ArrayRef<Lookup> seen) const {
  std::optional<PaddedHeader> header =
      editedHeader.empty() || regions
          ? std::nullopt
          : PaddedHeader::read({editedHeader}, services.cache.observer());
  if (header && std::ranges::count(seen, header->sight.inode, &Lookup::inode))
    return std::nullopt;
  return header;
}

PausedRun::Attempt PausedRun::choose(const std::optional<Record> &wanted) {
  Observer &observer = services.cache.observer();
  for (PausedState &state :
       services.registry.find(ArrayRef(families).take_front(1 + wanted.has_value()))) {
    bool isOwn = !state.source.empty();
    if (isOwn && state.source != source)
      continue;
    std::optional<Record> includes = state.includes;
    if (!isOwn && startsWith(*wanted, *includes))
      includes = wanted;
    std::optional<PaddedHeader> header;
    if (!state.header.path.empty() && (header = PaddedHeader::read(state.header, observer)))
      header->refresh(state, observer);
    std::optional<Attempt> attempt = layOut(state, includes);
    if (!attempt && !isOwn)
      continue;
    const Lookup *change = observer.findChange(state.lookups);
    if (change && change->isFile())
      editedHeader = change->path();
    if (state.prologue != prologue) {
      explain("not using a paused front end, because " +
              Twine(regions ? "a target region is new or has moved"
                            : "the kernels or their arguments have changed"));
      attempt.reset();
    }
    if (attempt && !change && header.has_value() != state.header.path.empty()) {
      attempt->header = header ? std::move(header) : padEditedHeader(state.lookups);
      return std::move(*attempt);
    }
    if (change)
      explain("not using a paused front end, because " + change->path() + " has changed");
    services.registry.remove(state.socket);
  }
  std::optional<Attempt> shared = wanted ? layOut(std::nullopt, wanted) : std::nullopt;
  if (!shared)
    shared = layOut(std::nullopt, std::nullopt);
  shared->header = padEditedHeader({});
  return std::move(*shared);
}

Expected<LoggedRun> PausedRun::launch(const Attempt &attempt,
                                      std::optional<RunFolder> &folder) const {
  bool isShared = attempt.opening.has_value();
  auto newSocket = [&] { return services.registry.newSocket(families[isShared]); };
  RunInputs inputs{.texts = {attempt.text}, .files = files};
  pause::Request &request = inputs.request;
  setText(request.workFolder, realPath("."));
  setText(request.source, sourceOf(jobs[isShared]));
  request.takesChecksum = takesChecksum();
  if (regions) {
    regions->addTo(request);
    inputs.regions = regions->table;
  }
  auto &[ownText, headerText] = request.texts;
  ownText.size = attempt.text.size();
  pause::Stop *stop = ownText.stops;
  for (uint64_t offset : {attempt.includesEnd, attempt.leadingEnd}) {
    if (offset > 0) {
      stop->offset = offset;
      setText(stop++->socket, newSocket());
    }
  }
  if (const std::optional<PaddedHeader> &header = attempt.header) {
    inputs.texts[pause::Header] = header->text;
    headerText = {header->text.size(), {{header->stop}}};
    setText(headerText.stops[0].socket, newSocket());
    auto [device, inode] = StringRef(header->sight.inode).split(':');
    to_integer(device, request.headerDevice);
    to_integer(inode, request.headerInode);
  }
  services.registry.setLimits(request);

  if (Error error = RunFolder::create(inputs).moveInto(folder))
    return error;
  Observer &observer = services.cache.observer();
  if (!attempt.base)
    return folder->start(jobs[isShared], services.library, services.context, observer);

  const PausedState &base = *attempt.base;
  services.registry.noteUse(base);
  LoggedRun run = folder->fork(base.socket, services.context, observer);
  if (!run.status && !services.context.isCancelled)
    services.registry.remove(base.socket);
  run.err.insert(0, base.messages);
  run.lookups.insert(run.lookups.begin(), base.lookups.begin(), base.lookups.end());
  run.confirmed += base.lookups.size();
  run.hasLog = run.hasMappedText = true;
  for (LoggedRun::Pause &pause : run.pauses) {
    pause.messages += base.messages.size();
    pause.lookups += base.lookups.size();
  }
  return run;
}

/// Turns the results of the run into those of the job itself, or says why it cannot.
Error PausedRun::makeExact(const Attempt &attempt, LoggedRun &run) const {
  if (!run.status || !run.hasMappedText)
    return makeError("it did not come to its end");
  if (!run.unknown.empty())
    return makeError("it " + run.unknown);
  if (std::ranges::count(run.lookups, sourceInode, &Lookup::inode))
    return makeError("it reads its source again");
  if (Error error = finisher ? finisher(run) : Error::success())
    return error;
  // Once a shared run of this source has worked, sharing is hardly the cause of an error.
  bool hasWorked = attempt.base && !attempt.base->source.empty();
  if (*run.status != 0)
    return attempt.opening && !hasWorked ? makeError("it reports an error") : Error::success();
  if (mayShowPadding(run.err, source, contents))
    return makeError("it has a message about the source's end");
  if (Error error = regions ? regions->restore(run.out) : Error::success())
    return error;
  if (const std::optional<PaddedHeader> &header = attempt.header) {
    for (const Lookup &lookup : run.lookups) {
      if (lookup.question != header->sight.question && lookup.inode != header->sight.inode)
        continue;
      if (lookup.answer != header->sight.answer || lookup.inode != header->sight.inode)
        return makeError(lookup.path() + " has changed meanwhile");
      if (mayShowPadding(run.err, lookup.path(), header->contents))
        return makeError("it has a message about the end of " + lookup.path());
    }
    Masks checksum;
    if (takesChecksum() && checksum.add(checksumOf(header->text), checksumOf(header->contents)))
      checksum.restore(run.out);
  }

  if (attempt.opening) {
    if (std::string difference =
            findDifference(*attempt.opening, flags, run.lookups, services.cache);
        !difference.empty())
      return makeError(difference);
    return joinErrors(
        joinErrors(renameModule(run.out, job), renameMessages(run.err, job, *attempt.opening)),
        renameDependencies(job, *attempt.opening, run.lookups));
  }
  if (!takesChecksum())
    return Error::success();
  // The one pass over the text that the library allows must have been the checksum's.
  std::string padded = checksumOf(attempt.text),
              stale = attempt.base ? attempt.base->checksum : padded;
  if (!StringRef(run.out).contains(stale))
    return makeError("it has not taken the source's checksum");
  return mendChecksum(run.out, stale, padded, checksumOf(contents));
}

/// `messages` are as the run has printed them. A process that has read a shared run's source is
/// kept only if the run `isExact`, since later runs rely on that.
void PausedRun::keepPauses(const Attempt &attempt, const LoggedRun &run, StringRef messages,
                           bool isExact) const {
  for (const LoggedRun::Pause &pause : run.pauses) {
    bool isOwn = pause.visible == attempt.leadingEnd;
    bool keepsBase = attempt.base && pause.visible == attempt.base->visible.size();
    // A header that is included after the leading lines may have paused the run too.
    if (pause.lookups > run.confirmed || (attempt.opening ? isOwn && !isExact : !isOwn)) {
      services.registry.remove(pause.socket);
      continue;
    }
    ArrayRef<Lookup> lookups = ArrayRef(run.lookups).take_front(pause.lookups);
    HeaderState seen;
    if (const std::optional<PaddedHeader> &header = attempt.header;
        header && std::ranges::count(lookups, header->sight.inode, &Lookup::inode))
      seen = {header->sight.path().str(), header->sight.inode,
              header->text.substr(0, pause.visibleHeader), header->text.size(), header->stop};
    services.registry.add({.socket = pause.socket,
                           .visible = attempt.text.substr(0, pause.visible),
                           .size = attempt.text.size(),
                           .includes = !attempt.opening ? std::nullopt
                                       : keepsBase      ? attempt.base->includes
                                                        : attempt.includes,
                           .source = isOwn ? source : "",
                           .checksum = attempt.base      ? attempt.base->checksum
                                       : takesChecksum() ? checksumOf(attempt.text)
                                                         : "",
                           .prologue = prologue,
                           .header = seen,
                           .messages = messages.take_front(pause.messages).str(),
                           .lookups = lookups,
                           .memory = residentBytes(pause.process)});
  }
}

Expected<std::optional<LoggedRun>> PausedRun::attempt(const std::optional<Record> &wanted,
                                                      bool &wasShared) {
  // Of the runs that would leave the same shared process, one goes first, and the others fork that.
  Attempt chosen = choose(wanted);
  Claims &claims = services.cache.claims();
  std::string claim;
  if (chosen.opening && (!chosen.base || chosen.base->includes != chosen.includes)) {
    claim = Key(families[1]).addList(chosen.includes).digest();
    if (!claims.take(claim))
      return make_error<Postponed>(claim);
    chosen = choose(wanted);
    if (chosen.base && chosen.base->includes == chosen.includes)
      claims.release(std::exchange(claim, ""));
  }
  wasShared = chosen.opening.has_value();
  isFork = chosen.base.has_value();
  std::optional<RunFolder> folder;
  Expected<LoggedRun> run = launch(chosen, folder);
  std::string messages = run ? run->err : "",
              difference = run ? toString(makeExact(chosen, *run)) : "";
  if (run)
    keepPauses(chosen, *run, messages, difference.empty() && run->status == 0);
  claims.release(claim);
  if (!run)
    return run.takeError();
  // clang 21 counts all lines of the source at its first `#define`, as any clang does for a
  // message.
  if (difference.empty() && !isFork && run->pauses.empty())
    explain("not pausing the front end, because it has read the whole source before any header, "
            "or has several threads");
  if (difference.empty())
    return std::move(*run);
  if (services.context.isCancelled)
    return makeError("another step has failed");
  explain("running a front end again without " + Twine(wasShared ? "sharing" : "pausing") +
          " it, because " + difference);
  if (wasShared && run->status == 0)
    services.cache.storeNote(noteKey(chosen.includes), {difference});
  return std::nullopt;
}

Expected<std::optional<LoggedRun>> PausedRun::run() {
  Observer::Sight sight = services.cache.observer().look(Lookup::ofFile(source));
  if (Error error = readFile(source).moveInto(contents))
    return error;
  sourceInode = sight.inode;
  if (modelOf(job) == Model::OpenMp)
    if (Error error = PausedRegions::read(job, sourceInode).moveInto(regions))
      return error;
  if (Integration integration = integrationOf(job); !integration.isWritten)
    prologue = regions ? regions->table : contentsOf(integration.header);
  leading = lengthOfLeadingLines(contents);
  if (StringRef obstacle = leading == 0                  ? "the source does not start with includes"
                           : finisher && takesChecksum() ? "DWARF 5 has the source's checksum"
                                                         : findObstacleToPadding(contents);
      !obstacle.empty()) {
    explain("not pausing the front end, because " + obstacle);
    return std::nullopt;
  }

  bool wasShared = false;
  Expected<std::optional<LoggedRun>> run =
      attempt(finisher ? std::nullopt : findSharedIncludes(), wasShared);
  if (run && !*run && wasShared)
    run = attempt(std::nullopt, wasShared);
  if (run && *run) {
    // The source's lookup is sure only if it is of the bytes that were compiled.
    (*run)->confirmed += (*run)->isRepeatable() && sight.answer == answerForFile(contents);
    (*run)->lookups.push_back(sight);
  }
  return run;
}

} // namespace kerf
