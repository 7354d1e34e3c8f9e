// Two items are the same if their bytes are, and if their pointers lead to items that are the same.
// A pair that is met again is taken to be so, which settles cycles: any difference is still found
// where the pair was first met.

#include "check/SameCode.h"

using namespace llvm;

namespace kerf {

using Item = Image::Item;

Likeness CodeComparer::compare(uint64_t inFirst, uint64_t inSecond) {
  Likeness likeness = Likeness::Same;
  std::set<Pair> met;
  for (std::vector<Pair> pending = {{inFirst, inSecond}}; !pending.empty();) {
    auto [here, there] = pending.back();
    pending.pop_back();
    const Item &one = first.itemAt(here), &other = second.itemAt(there);
    if (one.isObscure || other.isObscure) {
      likeness = Likeness::Unknown;
      continue;
    }
    if (here - one.start != there - other.start)
      return Likeness::Different;
    if (Pair pair(one.start, other.start); same.contains(pair) || !met.insert(pair).second)
      continue;

    uint64_t size = std::min(one.size, other.size);
    auto bytesOf = [&](const Item &item) {
      return StringRef(item.bytes).take_front(size).rtrim('\0');
    };
    auto pointersOf = [&](const Item &item) {
      return make_range(item.pointers.begin(), item.pointers.lower_bound(size));
    };
    if (one.name != other.name || (one.size > size && !one.mayEndSooner) ||
        (other.size > size && !other.mayEndSooner) || bytesOf(one) != bytesOf(other) ||
        !equal(make_first_range(pointersOf(one)), make_first_range(pointersOf(other))))
      return Likeness::Different;
    for (const auto &[ours, theirs] :
         zip(make_second_range(pointersOf(one)), make_second_range(pointersOf(other)))) {
      if (ours.import != theirs.import || (!ours.import.empty() && ours.address != theirs.address))
        return Likeness::Different;
      if (ours.import.empty())
        pending.emplace_back(ours.address, theirs.address);
    }
  }
  if (likeness == Likeness::Same)
    same.merge(met);
  return likeness;
}

Likeness CodeComparer::compareExportedTables() {
  if (tables)
    return *tables;
  std::map<StringRef, uint64_t> ours = first.exportedTables(), theirs = second.exportedTables();
  Likeness likeness = equal(make_first_range(ours), make_first_range(theirs)) ? Likeness::Same
                                                                              : Likeness::Different;
  for (const auto &[one, other] : zip(ours, theirs))
    likeness = std::max(likeness, compare(one.second, other.second));
  return tables.emplace(likeness);
}

} // namespace kerf
