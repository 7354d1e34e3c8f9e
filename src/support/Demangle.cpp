#include "support/Demangle.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>

using namespace llvm;

namespace kerf {

std::string readableName(StringRef name) { return name.empty() ? "(unnamed)" : demangle(name); }

std::string bareName(StringRef name) {
  std::string mangled = name.str();
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return readableName(name);
  auto take = [](char *text) {
    std::string copy = text ? text : "";
    std::free(text);
    return copy;
  };
  std::string scope = take(demangler.getFunctionDeclContextName(nullptr, nullptr));
  return scope + (scope.empty() ? "" : "::") +
         take(demangler.getFunctionBaseName(nullptr, nullptr));
}

std::string withReadableName(StringRef name) {
  std::string readable = readableName(name), escaped;
  for (unsigned char byte :
       name.empty() || readable == name ? readable : (name + " (" + readable + ")").str())
    if (byte < ' ' || byte == 0x7F)
      escaped += {'\\', hexdigit(byte >> 4), hexdigit(byte & 15)};
    else
      escaped += static_cast<char>(byte);
  return escaped;
}

} // namespace kerf
