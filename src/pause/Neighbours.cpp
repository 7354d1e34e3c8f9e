#include "pause/Neighbours.h"

#include "support/Path.h"

#include <poll.h>

using namespace llvm;

namespace kerf {

Record meetNeighbours(Cache &cache, ArrayRef<std::string> command, StringRef source) {
  constexpr size_t most = 12;
  if (!cache.isEnabled())
    return {};
  Key key = Key("neighbours").add(absolutePath(".")).add(sys::path::parent_path(source));
  for (StringRef word : command)
    if (word.starts_with("-") && !word.starts_with("-o") && !word.starts_with("-M") &&
        !word.starts_with("-cuid="))
      key.add(word);

  std::string claim = key.digest();
  while (!cache.claims().take(claim))
    ::poll(nullptr, 0, /*timeout=*/1);
  Record others = cache.loadNote(key), latest = {source.str()};
  if (std::erase(others, source) == 0) {
    append_range(latest, ArrayRef(others).take_front(most - 1));
    cache.storeNote(key, latest);
  }
  cache.claims().release(claim);
  return others;
}

} // namespace kerf
