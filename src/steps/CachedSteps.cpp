#include "steps/CachedSteps.h"

#include "support/Files.h"

using namespace llvm;

namespace kerf {

static void forEachText(Entry &entry, function_ref<void(std::string &)> visit) {
  visit(entry.out);
  visit(entry.err);
  for_each(entry.values, visit);
}

static bool hasForm(const CachePolicy *policy, const Record &values) {
  size_t usual = std::max<size_t>(policy->files.size(), 1) + (policy->recall ? 1 : 0);
  return policy->accepts ? policy->accepts(values) : values.size() == usual;
}

Expected<std::vector<bool>> replayFromCache(ArrayRef<Step *> steps, Cache &cache) {
  std::vector<Wanted> wanted;
  for (Step *step : steps)
    wanted.push_back({step->cache->keys, std::bind_front(hasForm, &*step->cache)});
  std::vector<std::optional<Entry>> entries = cache.loadAll(wanted);

  std::vector<bool> hits;
  for (auto [step, found] : zip_equal(steps, entries)) {
    const CachePolicy &policy = *step->cache;
    hits.push_back(found.has_value());
    if (!found)
      continue;
    Entry &entry = *found;
    if (policy.recall) {
      policy.recall(entry.values.back());
      entry.values.pop_back();
    }
    forEachText(entry, [&](std::string &bytes) { policy.masks.restore(bytes); });
    for (auto [path, contents] : zip(policy.files, entry.values))
      if (Error error = writeFile(path, contents))
        return error;
    step->result.saved = entry.cost;
    static_cast<Entry &>(step->result) = std::move(entry);
  }
  return hits;
}

void storeInCache(Step &step, Cache &cache) {
  if (!step.cache || !step.result.isRepeatable || !cache.isEnabled())
    return;
  const CachePolicy &policy = *step.cache;
  Entry entry = step.result;
  // Two steps that have got different answers leave an entry that never fits.
  std::ranges::sort(entry.lookups, {}, &Lookup::question);
  entry.lookups.erase(llvm::unique(entry.lookups), entry.lookups.end());
  if (!policy.files.empty())
    entry.values.clear();
  for (const std::string &path : policy.files)
    if (errorToBool(readFile(path).moveInto(entry.values.emplace_back())))
      return;
  forEachText(entry, [&](std::string &bytes) { policy.masks.hide(bytes); });
  if (policy.remember)
    entry.values.push_back(policy.remember());
  if (std::optional<size_t> place = policy.choose ? policy.choose(entry) : 0)
    cache.store(policy.keys[*place], entry);
}

} // namespace kerf
