// Two items are the same if their bytes are, and if their pointers lead to items that are the same.
// A pair that is met again is taken to be so, which settles cycles: any difference is still found
// where the pair was first met.

#include "check/SameCode.h"

using namespace llvm;

namespace kerf {

using Item = Image::Item;
using Kind = Likeness::Kind;

Likeness CodeComparer::compare(uint64_t inFirst, uint64_t inSecond) {
  Likeness likeness;
  std::set<Pair> met;
  for (std::vector<Pair> pending = {{inFirst, inSecond}}; !pending.empty();) {
    auto [here, there] = pending.back();
    pending.pop_back();
    const Item &one = first.itemAt(here), &other = second.itemAt(there);
    if (one.isObscure || other.isObscure) {
      likeness.kind = Kind::Unknown;
      continue;
    }
    if (here - one.start != there - other.start)
      return {Kind::Different, one.name};
    if (Pair pair(one.start, other.start); same.contains(pair) || !met.insert(pair).second)
      continue;

    uint64_t size = std::min(one.size, other.size);
    auto bytesOf = [&](const Item &item) {
      return StringRef(item.bytes).take_front(size).rtrim('\0');
    };
    auto pointersOf = [&](const Item &item) {
      return make_range(item.pointers.begin(), item.pointers.lower_bound(size));
    };
    if (((one.nameMatters || other.nameMatters) && one.name != other.name) ||
        (one.size > size && !one.mayEndSooner) || (other.size > size && !other.mayEndSooner) ||
        bytesOf(one) != bytesOf(other) ||
        !equal(make_first_range(pointersOf(one)), make_first_range(pointersOf(other))))
      return {Kind::Different, one.name};
    for (const auto &[ours, theirs] :
         zip(make_second_range(pointersOf(one)), make_second_range(pointersOf(other)))) {
      if (ours.import != theirs.import || (!ours.import.empty() && ours.address != theirs.address))
        return {Kind::Different, one.name};
      if (ours.import.empty())
        pending.emplace_back(ours.address, theirs.address);
    }
  }
  if (likeness.kind == Kind::Same)
    same.merge(met);
  return likeness;
}

Likeness CodeComparer::compareExportedTables() {
  if (tables)
    return *tables;
  std::map<StringRef, uint64_t> ours = first.exportedTables(), theirs = second.exportedTables();
  Likeness likeness{ours.size() == theirs.size() ? Kind::Same : Kind::Different};
  for (const auto &[one, other] : zip(ours, theirs))
    likeness.add(compare(one.second, other.second));
  return tables.emplace(likeness);
}

} // namespace kerf
