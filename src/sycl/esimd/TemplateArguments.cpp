// Template arguments are read from the demangled name, which looks like `f<float, 16, 4ul, -4,
// true, (short)2, (cache_hint)1>`.

#include "sycl/esimd/TemplateArguments.h"

#include "llvm/Demangle/Demangle.h"

#include <memory>

using namespace llvm;

namespace kerf::sycl::esimd {

static TemplateArgument parseArgument(StringRef text) {
  TemplateArgument argument;
  if (text.starts_with("(")) {
    auto [type, literal] = text.drop_front().rsplit(')');
    argument.bits = type == "unsigned char"                       ? 8
                    : type == "short" || type == "unsigned short" ? 16
                                                                  : 32;
    text = literal;
  }
  bool isNegative = text.consume_front("-");
  if (uint64_t magnitude = 0; !text.rtrim("ul").getAsInteger(10, magnitude))
    argument.value = static_cast<int64_t>(isNegative ? -magnitude : magnitude);
  else if (text == "true" || text == "false")
    argument.value = text == "true";
  return argument;
}

SmallVector<TemplateArgument, 8> parseTemplateArguments(StringRef mangled) {
  std::string terminated = mangled.str();
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(terminated.c_str()))
    return {};
  std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionName(nullptr, nullptr),
                                                   std::free);

  SmallVector<TemplateArgument, 8> arguments;
  StringRef list = StringRef(name.get()).split('<').second;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at < list.size(); ++at) {
    depth += StringRef("<([{").contains(list[at]) - StringRef(">)]}").contains(list[at]);
    if (depth < 0 || (depth == 0 && list[at] == ','))
      arguments.push_back(parseArgument(list.slice(std::exchange(start, at + 1), at).trim()));
  }
  return arguments;
}

} // namespace kerf::sycl::esimd
