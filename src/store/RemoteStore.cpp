#include "store/RemoteStore.h"

#include "store/Key.h"
#include "store/Parcel.h"
#include "support/Url.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

#include <sys/socket.h>

using namespace llvm;

namespace kerf {
namespace {

using Outcome = Exchange::Outcome;

/// This bounds the records of one `get`, and those that wait to be sent.
constexpr uint64_t mostBytesHeld = 4 * mostBytesOfParcel;
constexpr std::chrono::seconds longestFinish(20);

/// The first two keep commands from asking. The others only keep a note from being repeated.
constexpr StringLiteral readOutage = "read-outage", writeOutage = "write-outage",
                        readRefusal = "read-refusal", writeRefusal = "write-refusal",
                        damage = "damage";

constexpr StringLiteral beforeUrl = " the remote cache at ";

HttpOptions optionsOf(const Settings &settings) {
  return {settings.remote, settings.remoteToken, settings.remoteCaFile, mostBytesOfParcel};
}

Setback setbackOf(const std::string &cacheFolder, StringRef url, StringRef kind) {
  std::string server = Key(withoutSecrets(url)).digest().substr(0, 16);
  return {cacheFolder + "/v1/servers", server + "-" + kind.str()};
}

Exchange requestFor(StringRef digest) { return {.path = "/ac/" + digest.str()}; }

std::optional<HttpProblem> performWithZstd(HttpClient &client, MutableArrayRef<Exchange> batch) {
  if (!compression::zstd::isAvailable())
    return HttpProblem{"kerf was built on an LLVM without zstd"};
  return client.perform(batch);
}

} // namespace

RemoteStore::RemoteStore(const Settings &settings, StoreLog &log)
    : options(optionsOf(settings)), isReadOnly(settings.remoteIsReadOnly),
      cacheFolder(settings.cacheFolder), log(log), uploader(options) {}

Setback RemoteStore::setback(StringRef kind) const {
  return setbackOf(cacheFolder, options.url, kind);
}

void RemoteStore::note(StringRef kind, StringRef start, const Twine &end) const {
  // A server that dies during a build fails in both directions.
  bool isKnown = (kind == readOutage && setback(writeOutage).isRecent()) ||
                 (kind == writeOutage && setback(readOutage).isRecent());
  if (setback(kind).record() && !isKnown)
    log.note(start + beforeUrl + withoutSecrets(options.url) + end);
}

void RemoteStore::noteDamage() const {
  note(damage, "an entry of", " is damaged or too large, and counts as a miss");
}

void RemoteStore::ask(MutableArrayRef<Exchange> batch) const {
  if (cannotRead || setback(readOutage).isRecent()) {
    cannotRead = true;
    return;
  }
  std::unique_lock lock(mutex);
  if (idleClients.empty())
    idleClients.push_back(std::make_unique<HttpClient>(options));
  std::unique_ptr<HttpClient> client = idleClients.pop_back_val();
  lock.unlock();
  if (std::optional<HttpProblem> problem = performWithZstd(*client, batch);
      problem && !cannotRead.exchange(true))
    note(problem->isOutage ? readOutage : readRefusal, "not using",
         (problem->isOutage ? " for some minutes: " : ": ") + problem->text);
  lock.lock();
  idleClients.push_back(std::move(client));
}

std::vector<std::optional<Record>> RemoteStore::get(ArrayRef<std::string> digests) const {
  std::vector<Exchange> batch;
  for (StringRef digest : digests)
    batch.push_back(requestFor(digest));
  ask(batch);

  std::vector<std::optional<Record>> records(digests.size());
  uint64_t room = mostBytesHeld;
  for (auto [digest, exchange, record] : zip_equal(digests, batch, records)) {
    if (exchange.outcome == Outcome::Done)
      record = openParcel(digest, std::exchange(exchange.download, {}), room);
    if (!record && is_contained({Outcome::Done, Outcome::CutOrTooLong}, exchange.outcome))
      noteDamage();
  }
  return records;
}

void RemoteStore::put(StringRef digest, const Record &record) {
  if (isReadOnly || cannotRead)
    return;
  std::string packed = pack(record);
  std::unique_lock lock(mutex);
  if (packed.size() > mostBytesOfParcel || queuedBytes > mostBytesHeld)
    return log.count(Counter::StoreFailed);
  queuedBytes += packed.size();
  queue.push_back({digest.str(), std::move(packed)});
  // An earlier thread has released the lock for good by now. If none starts, `finish` sends.
  if (!isSending)
    isSending = sender.emplace([this] { sendQueue(); }).hasStarted();
}

void RemoteStore::sendQueue() {
  std::unique_lock lock(mutex);
  while (!queue.empty()) {
    std::vector<Upload> uploads = std::exchange(queue, {});
    queuedBytes = 0;
    lock.unlock();
    send(std::move(uploads));
    lock.lock();
  }
  isSending = false;
  hasSent.notify_all();
}

void RemoteStore::send(std::vector<Upload> uploads) {
  cannotWrite = cannotWrite || cannotRead || setback(writeOutage).isRecent();
  std::vector<Exchange> batch(uploads.size());
  if (!cannotWrite) {
    for (auto [upload, exchange] : zip_equal(uploads, batch)) {
      exchange = requestFor(upload.digest);
      exchange.upload = wrapParcel(upload.digest, std::exchange(upload.packed, {}));
    }
    if (std::optional<HttpProblem> problem = uploader.perform(batch, &isOverdue)) {
      cannotWrite = true;
      note(problem->isOutage ? writeOutage : writeRefusal, "not storing in",
           (problem->isOutage ? " for some minutes: " : ": ") + problem->text);
    }
  }
  for (const Exchange &exchange : batch) {
    if (exchange.outcome != Outcome::Done)
      log.count(Counter::StoreFailed);
    if (exchange.outcome == Outcome::CutOrTooLong)
      note(writeRefusal,
           "an entry of " + utostr(exchange.upload->size() >> 10) + " KiB is too large for", "");
  }
}

void RemoteStore::finish() {
  std::unique_lock lock(mutex);
  isOverdue = !hasSent.wait_for(lock, longestFinish, [&] { return !isSending; });
  lock.unlock();
  sender.reset();
  sendQueue();
}

std::string withoutNotesOnServer(StringRef messages) {
  SmallVector<StringRef> lines;
  messages.split(lines, '\n');
  erase_if(lines, [](StringRef line) {
    return line.starts_with("kerf: note: ") && line.contains(beforeUrl);
  });
  return join(lines, "\n");
}

Error tryRemote(const Settings &settings) {
  HttpClient client(optionsOf(settings));
  std::string digest = Key("a trial of the server").digest(), contents = pack({"kerf"});
  auto fail = [&](const Twine &cause) { return fileError(withoutSecrets(settings.remote), cause); };

  Exchange first = requestFor(digest), write = first, second = first;
  if (std::optional<HttpProblem> problem = performWithZstd(client, first))
    return fail("cannot read: " + problem->text);
  if (!settings.remoteIsReadOnly) {
    write.upload = wrapParcel(digest, contents);
    if (std::optional<HttpProblem> problem = client.perform(write))
      return fail("cannot write: " + problem->text);
    if (std::optional<HttpProblem> problem = client.perform(second))
      return fail("cannot read: " + problem->text);
    if (uint64_t room = contents.size(); !openParcel(digest, second.download, room))
      return fail("it does not give back what was written");
  }
  if (!settings.cacheFolder.empty())
    for (StringRef kind : {readOutage, writeOutage, readRefusal, writeRefusal, damage})
      setbackOf(settings.cacheFolder, settings.remote, kind).forget();
  return Error::success();
}

} // namespace kerf
