#include "text/SourceTraces.h"

#include "support/Masks.h"
#include "support/Words.h"
#include "text/Edits.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace kerf {
namespace {

/// Calls `visit` with the digits of each `!N` that is not in a string.
void forEachNode(StringRef text, function_ref<void(StringRef digits, unsigned number)> visit) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = std::min(text.find_first_of("\"\n", at + 1), text.size());
    } else if (text[at] == '!' && at + 1 < text.size() && isDigit(text[at + 1])) {
      StringRef digits = text.substr(at + 1).take_while(isDigit);
      visit(digits, std::strtoul(digits.data(), nullptr, 10));
      at += digits.size();
    }
  }
}

unsigned numberAfter(StringRef text, StringRef label) {
  unsigned number = UINT_MAX;
  text.split(label).second.consumeInteger(10, number);
  return number;
}

/// The numbered nodes end the module, in the order of their numbers.
struct Nodes {
  explicit Nodes(StringRef text) {
    for (StringRef line : split(text.substr(text.find("\n!0 = ")).ltrim(), '\n'))
      if (auto [name, body] = line.split(" = "); name == "!" + utostr(bodies.size()))
        bodies.push_back(body);
  }

  std::vector<StringRef> bodies;
};

/// Replaces each node of `merged` by its value, or drops it if that is `UINT_MAX`. The printer
/// numbers nodes as it meets them, so the others only move up.
std::string renumber(StringRef text, const Nodes &nodes,
                     const DenseMap<unsigned, unsigned> &merged) {
  std::vector<unsigned> numbers(nodes.bodies.size());
  unsigned count = 0;
  for (auto [old, number] : enumerate(numbers)) {
    auto found = merged.find(old);
    number = found == merged.end() ? count++
             : found->second < old ? numbers[found->second]
                                   : UINT_MAX;
  }
  std::string edited;
  edited.reserve(text.size());
  const char *copied = text.begin();
  forEachNode(text, [&](StringRef digits, unsigned old) {
    if (digits.begin() < copied || old >= numbers.size() ||
        (numbers[old] == old && !merged.contains(old)))
      return;
    bool isDropped = digits.end() + 3 == nodes.bodies[old].begin() && merged.contains(old);
    edited.append(copied, digits.begin() - isDropped);
    edited += isDropped ? "" : utostr(numbers[old]);
    copied = isDropped ? nodes.bodies[old].end() + 1 : digits.end();
  });
  return edited.append(copied, text.end());
}

/// Returns the later of each two nodes that are alike and not distinct, with the earlier.
DenseMap<unsigned, unsigned> findTwins(const Nodes &nodes) {
  DenseMap<StringRef, unsigned> first;
  DenseMap<unsigned, unsigned> twins;
  for (auto [number, body] : enumerate(nodes.bodies))
    if (auto [twin, isNew] = first.try_emplace(body, number);
        !isNew && !body.starts_with("distinct "))
      twins[number] = twin->second;
  return twins;
}

} // namespace

void dropSourceOffsets(std::string &text) {
  constexpr StringLiteral mark = " !srcloc !";
  std::vector<Edit> edits;
  DenseMap<unsigned, unsigned> unused;
  for (size_t at = 0; (at = text.find(mark, at + 1)) != std::string::npos;) {
    StringRef all = text, digits = all.substr(at + mark.size()).take_while(isDigit);
    if (digits.empty() || all.take_front(at).rsplit('\n').second.count('"') % 2)
      continue;
    edits.push_back({all.slice(at - (text[at - 1] == ','), digits.end() - all.begin()), ""});
    unused[std::strtoul(digits.data(), nullptr, 10)] = UINT_MAX;
  }
  if (edits.empty())
    return;
  text = applyEdits(text, std::move(edits));
  // Another attachment may happen to have the same number in its node.
  Nodes nodes(text);
  forEachNode(text, [&](StringRef digits, unsigned number) {
    if (number < nodes.bodies.size() && digits.end() + 3 != nodes.bodies[number].begin())
      unused.erase(number);
  });
  text = renumber(text, nodes, unused);
}

Error mendChecksum(std::string &text, StringRef stale, StringRef padded, StringRef real) {
  // clang gives a function with no place of its own the first file. Code from the second then gets
  // a scope that only changes the file, where one file would have needed none.
  Nodes before(text);
  auto isFile = [&](unsigned node, StringRef checksum) {
    return node < before.bodies.size() && before.bodies[node].starts_with("!DIFile(") &&
           before.bodies[node].contains(checksum);
  };
  DenseMap<unsigned, unsigned> merged, changesOfFile;
  for (auto [number, body] : enumerate(before.bodies)) {
    unsigned scope = numberAfter(body, "scope: !");
    if (stale == padded || !body.starts_with("!DILexicalBlockFile(") ||
        scope >= before.bodies.size())
      continue;
    ++changesOfFile[scope];
    unsigned own = numberAfter(body, "file: !"),
             outer = numberAfter(before.bodies[scope], "file: !");
    if (isFile(own, padded) && isFile(outer, stale) &&
        replaced(before.bodies[own], padded, stale) == before.bodies[outer])
      merged[number] = scope;
  }
  // After code from a header, the real front end has such a scope too.
  for (auto [node, scope] : merged)
    if (changesOfFile[scope] > 1 || scope > node)
      return makeError("its debug info depends on the source's checksum");

  Masks checksums;
  checksums.add(stale, real);
  checksums.add(padded, real);
  // The checksums have one length, so the nodes stay where they are.
  std::string mended = text;
  checksums.restore(mended);
  copy(mended, text.begin());
  if (stale == padded)
    return Error::success();
  for (auto [twin, first] : findTwins(before))
    merged[twin] = first;
  for (; !merged.empty(); merged = findTwins(before = Nodes(text)))
    text = renumber(text, before, merged);
  return Error::success();
}

} // namespace kerf
