// `-print-regusage` would give the same masks, but it lists every tuple of registers, and LLVM
// writes each character with a system call of its own. One function with an indirect call then
// takes seconds. Machine IR lists single registers first, and can be told where to stop.

#include "toolchain/CalleeFacts.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace kerf {

/// The special, accumulator and scalar registers come first, and this leaves room for 256 more.
constexpr unsigned printedRegisters = 800, listedVectorRegisters = 256;

std::string CalleeFacts::encode() const {
  std::map<StringRef, int64_t> sorted;
  for (const auto &[suffix, value] : figures)
    sorted[suffix] = value;
  std::string text;
  for (auto [suffix, value] : sorted)
    text += suffix.str() + "=" + itostr(value) + " ";
  return text + join(preserved, " ");
}

CalleeFacts CalleeFacts::decode(StringRef contents) {
  CalleeFacts facts;
  for (StringRef word : split(contents, ' ')) {
    if (auto [suffix, value] = word.split('='); value.empty())
      facts.preserved.emplace(word);
    else
      to_integer(value, facts.figures[suffix], 10);
  }
  return facts;
}

std::vector<std::string> optionsToPrintMasks(ArrayRef<std::string> functions) {
  if (functions.empty())
    return {};
  std::vector<std::string> options = {"-print-before=phi-node-elimination",
                                      "-print-regmask-num-regs=" + utostr(printedRegisters)};
  for (const std::string &function : functions)
    options.push_back("-filter-print-funcs=" + function);
  return options;
}

/// Reads the names in `<regmask $exec $agpr0 ... $vgpr255 and 7747 more...>`, up to the last vector
/// register. Returns nothing if the list does not get as far as the first.
static decltype(CalleeFacts::preserved) readMask(StringRef list) {
  decltype(CalleeFacts::preserved) preserved;
  SmallVector<StringRef> pending;
  for (StringRef name : split(list, ' ')) {
    if (!name.consume_front("$") || name.ends_with("_hi16") || name.ends_with("_lo16"))
      continue;
    // Nothing can be kept in the register that discards what is written to it, nor in the condition
    // code, which the call itself changes. Every function returns with the lanes that it came with.
    if (!name.starts_with("sgpr_null") && name != "scc" && !name.starts_with("exec"))
      pending.push_back(name);
    if (unsigned number = 0; name.consume_front("vgpr") && to_integer(name, number, 10)) {
      if (number >= listedVectorRegisters)
        pending.pop_back();
      for (StringRef known : pending)
        preserved.emplace(known);
      pending.clear();
    }
  }
  return preserved;
}

StringMap<decltype(CalleeFacts::preserved)> takePrintedMasks(std::string &messages) {
  StringMap<decltype(CalleeFacts::preserved)> masks;
  std::string rest;
  std::optional<StringRef> function;
  for (StringRef line : split(messages, '\n')) {
    if (line.starts_with("# *** IR Dump Before "))
      function = "";
    if (!function) {
      (rest += line) += '\n';
    } else if (line.consume_front("# Machine code for function ")) {
      function = line.split(':').first;
    } else if (line.starts_with("# End machine code")) {
      function.reset();
    } else if (StringRef list = line.split("<regmask ").second; line.contains(" SI_CALL ")) {
      // The last call is the one to the callee, after any that copy its arguments.
      masks[*function] = readMask(list.split('>').first);
    }
  }
  messages = std::move(rest);
  return masks;
}

} // namespace kerf
