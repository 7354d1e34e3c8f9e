#include "support/Demangle.h"

#include "support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>

using namespace llvm;

namespace kerf {

std::string readableName(StringRef name) { return name.empty() ? "(unnamed)" : demangle(name); }

/// Takes over a string of the demangler's.
static std::string take(char *text) {
  std::string copy = text ? text : "";
  std::free(text);
  return copy;
}

std::string bareName(StringRef name) {
  std::string mangled = name.str();
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return readableName(name);
  std::string scope = take(demangler.getFunctionDeclContextName(nullptr, nullptr));
  return scope + (scope.empty() ? "" : "::") +
         take(demangler.getFunctionBaseName(nullptr, nullptr));
}

static std::string escape(StringRef text) {
  std::string escaped;
  for (unsigned char byte : text)
    if (byte < ' ' || byte == 0x7F)
      escaped += {'\\', hexdigit(byte >> 4), hexdigit(byte & 15)};
    else
      escaped += static_cast<char>(byte);
  return escaped;
}

/// Puts dots for all that is within more than `deepest` brackets.
static std::string elide(StringRef text, unsigned deepest) {
  std::string kept;
  unsigned depth = 0;
  while (!text.empty()) {
    size_t length = 1;
    if (StringRef keyword = "operator"; text.starts_with(keyword))
      length = std::min(text.find_first_not_of("<>=-", keyword.size()), keyword.size() + 2);
    StringRef token = text.take_front(length);
    text = text.substr(length);
    depth -= depth > 0 && (token == ">" || token == ")");
    if (depth <= deepest)
      kept += token;
    if ((token == "<" || token == "(") && depth++ == deepest && !text.starts_with(")"))
      kept += "...";
  }
  return kept;
}

std::string shortName(StringRef name) {
  constexpr size_t longest = 72;
  // The name of an OpenMP kernel has its function between its file and its line, which may be
  // placeholders.
  if (StringRef rest = name; rest.consume_front("__omp_offloading_")) {
    rest.consume_front("kerf_");
    StringRef function = rest.split('_').second.split('_').second.split("_omp_outlined").first;
    function = function.split("_debug__").first.rsplit("_l").first;
    return (rest.contains("_omp_outlined") ? "a part of a target region in "
                                           : "a target region in ") +
           shortName(function);
  }
  std::string mangled = name.str(), text, parameters;
  if (ItaniumPartialDemangler demangler;
      !demangler.partialDemangle(mangled.c_str()) && demangler.isFunction()) {
    text = take(demangler.getFunctionName(nullptr, nullptr));
    parameters = take(demangler.getFunctionParameters(nullptr, nullptr));
  } else {
    // A SYCL kernel is named as its type is.
    text = replaced(readableName(name), "typeinfo name for ", "");
  }
  text = replaced(text, "(anonymous namespace)::", "");
  if (text.size() + parameters.size() > longest)
    parameters = elide(parameters, 0);
  // The arguments tell instances apart, so the outermost stay for as long as they fit.
  for (unsigned depth : {3, 2, 1, 0})
    if (text.size() > longest)
      text = elide(text, depth);
  if (text.size() > longest)
    text = "..." + text.substr(text.size() - longest);
  return escape(text + parameters);
}

std::string listSome(ArrayRef<std::string> names, size_t total) {
  names = names.take_front(mostNamed);
  if (total > names.size())
    return join(names, ", ") + " and " + utostr(total - names.size()) + " more";
  return names.size() < 2 ? join(names, "")
                          : join(names.drop_back(), ", ") + " and " + names.back();
}

std::string withReadableName(StringRef name) {
  std::string readable = readableName(name);
  return escape(name.empty() || readable == name ? readable : (name + " (" + readable + ")").str());
}

} // namespace kerf
