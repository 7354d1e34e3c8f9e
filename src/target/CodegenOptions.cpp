#include "target/CodegenOptions.h"

#include "target/Remarks.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

bool CodegenOptions::internalizesFunctions() const {
  for (StringRef option : reverse(llvmOptions))
    if (auto [name, value] = option.ltrim('-').split('='); name == "amdgpu-internalize-symbols")
      return value != "0" && !value.equals_insensitive("false");
  return false;
}

Record CodegenOptions::toRecord() const {
  return {triple, cpu, features, utostr(level), utostr(optimizerLevel), pack(llvmOptions)};
}

std::optional<CodegenOptions> CodegenOptions::fromRecord(ArrayRef<std::string> record) {
  unsigned level = 0, optimizerLevel = 0;
  if (record.size() != 6 || !to_integer(record[3], level) ||
      !to_integer(record[4], optimizerLevel) || optimizerLevel > 3)
    return std::nullopt;
  return CodegenOptions{record[0], record[1],      record[2],
                        level,     optimizerLevel, unpack(record[5]).value_or(Record())};
}

bool reportsOnCompilation(StringRef option) {
  static constexpr StringLiteral starts[] = {"print",  "debug-",     "dump",         "view-",
                                             "stats",  "time-",      "pass-remarks", "stop-",
                                             "start-", "opt-bisect", "help",         "version"};
  if (option.ltrim('-') == resourceRemarksOption)
    return false;
  StringRef name = option.ltrim('-').split('=').first;
  return any_of(starts, [&](StringRef start) { return name.starts_with(start); }) ||
         name.contains("-print") || name.contains("-dump");
}

} // namespace kerf
