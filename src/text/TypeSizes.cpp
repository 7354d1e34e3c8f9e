#include "text/TypeSizes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace kerf {

/// Each level of a type is scanned once for each level above it, so this bounds the time too.
constexpr unsigned deepestType = 64;
/// No sum or product of sizes overflows while each is held below this.
constexpr uint64_t mostBytes = uint64_t{1} << 48;

static uint64_t leadingNumber(StringRef text) {
  uint64_t number = 0;
  return text.consumeInteger(10, number) ? 0 : std::min(number, mostBytes);
}

uint32_t addressSpaceNumber(StringRef text) { return leadingNumber(text.split('(').second); }

TypeSizes::TypeSizes(const TextModule &module) : module(module) {
  // A pointer is described as `p3:32:32`, with flags or a name around the address space.
  for (StringRef part : split(module.dataLayout, '-'))
    if (auto [space, sizes] = part.split(':'); space.starts_with("p"))
      pointerBits[leadingNumber(space.drop_until(isDigit))] = leadingNumber(sizes);
}

TypeSizes::Size TypeSizes::ofScalar(Tokens type) const {
  StringRef word = type.front().text;
  if (word == "ptr") {
    uint64_t bits =
        pointerBits.lookup_or(addressSpaceNumber(textOf(type)), pointerBits.lookup_or(0, 64));
    uint64_t bytes = PowerOf2Ceil(std::max<uint64_t>(bits / 8, 1));
    return {bytes, bytes};
  }
  if (word.size() > 1 && isDigit(word[1])) {
    uint64_t bytes = std::max<uint64_t>(divideCeil(leadingNumber(word.drop_front()), 8), 1);
    uint64_t alignment = std::min<uint64_t>(PowerOf2Ceil(bytes), 8);
    return {alignTo(bytes, alignment), alignment};
  }
  uint64_t bytes = StringSwitch<uint64_t>(word)
                       .Case("half", 2)
                       .Case("bfloat", 2)
                       .Case("float", 4)
                       .Case("fp128", 16)
                       .Case("x86_fp80", 16)
                       .Default(8);
  return {bytes, bytes};
}

TypeSizes::Size TypeSizes::ofFields(Tokens fields, bool isPacked, unsigned depth) {
  Size whole;
  for (Tokens type : splitAtCommas(fields)) {
    Size field = of(type, depth + 1);
    uint64_t alignment = isPacked ? 1 : field.alignment;
    whole = {std::min(alignTo(whole.bytes, alignment) + field.bytes, mostBytes),
             std::max(whole.alignment, alignment), whole.hasTargetType || field.hasTargetType};
  }
  whole.bytes = alignTo(whole.bytes, whole.alignment);
  return whole;
}

TypeSizes::Size TypeSizes::ofNamed(StringRef spelling, unsigned depth) {
  std::optional<uint32_t> type = module.firstIn(spelling, Reference::Kind::Type);
  if (!type)
    return {};
  // The empty entry stands for the type while it is measured, in case it contains itself.
  if (named.try_emplace(*type).second) {
    Size size = of(tokenize(module.types[*type].body), depth + 1);
    named[*type] = size;
  }
  return named[*type];
}

TypeSizes::Size TypeSizes::of(Tokens type, unsigned depth) {
  if (type.empty() || type.front().text == "opaque")
    return {};
  if (depth > deepestType)
    return {mostBytes, 1};
  StringRef first = type.front().text;
  if (type.front().kind == Token::Kind::Local)
    return ofNamed(first, depth);
  // A named barrier, the one such type that a variable can have, is four words.
  if (first == "target")
    return {16, 16, /*hasTargetType=*/true};
  if (!type.front().opens())
    return ofScalar(type);

  Tokens contents = inside(type);
  if (first == "{" || (!contents.empty() && contents.front().text == "{"))
    return ofFields(first == "{" ? contents : inside(contents), first != "{", depth);
  if (contents.size() < 3)
    return {};
  Size size = of(contents.drop_front(2), depth + 1);
  size.bytes = std::min(SaturatingMultiply(size.bytes, leadingNumber(contents[0].text)), mostBytes);
  if (first == "<")
    size.bytes = size.alignment = PowerOf2Ceil(std::max<uint64_t>(size.bytes, 1));
  return size;
}

} // namespace kerf
