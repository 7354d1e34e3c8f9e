// A runtime builds or refuses an image as a whole, so kernels share an image only if they ask the
// same of a device. Otherwise a kernel that needs fp64 would keep the rest from running on a device
// without it.

#include "sycl/Categories.h"

#include "index/Graph.h"
#include "sycl/Annotations.h"

#include <map>

using namespace llvm;

namespace kerf::sycl {

static std::string sourceKey(const Function &function) {
  std::string key;
  raw_string_ostream stream(key);
  auto addList = [&](const auto &values) {
    for (const auto &value : values)
      stream << '-' << value;
    stream << '-';
  };

  for (StringRef name :
       {"sycl-module-id", "indirectly-callable", "sycl-register-alloc-mode", "sycl-grf-size"})
    stream << attributeOf(function, name) << '-';
  SmallVector<uint32_t> aspects;
  for (Aspect aspect : aspectsOf(function))
    aspects.push_back(aspect.number);
  llvm::sort(aspects);
  addList(aspects);
  for (Note note : {Note::WorkGroupSize, Note::WorkGroupDimensions, Note::SubGroupSize})
    addList(integersOf(function, note));
  stream << attributeOf(function, "sycl-optlevel") << '-';
  for (Note note : {Note::JointMatrix, Note::JointMatrixMad})
    addList(stringsOf(function, note));
  return key;
}

static std::string keyOf(const Function &function, const Options &options) {
  if (options.split == SplitMode::None || options.irOnly)
    return "";
  return options.split == SplitMode::Kernel ? function.getName().str() : sourceKey(function);
}

std::vector<Category> categorizeEntryPoints(const NativeProgram &program, const Options &options) {
  std::map<std::string, Category, std::greater<>> byKey;
  for (SymbolId id : program.index().ids())
    if (const Function *function = program.definedFunction(id))
      if (isEntryPoint(*function, options))
        byKey[keyOf(*function, options)].push_back(id);

  std::vector<Category> categories;
  for (auto &[key, category] : byKey)
    categories.push_back(std::move(category));
  if (categories.empty())
    categories.emplace_back();
  return categories;
}

Error checkImageScope(const NativeProgram &program, ArrayRef<Category> categories) {
  const Index &index = program.index();
  DenseMap<NodeId, uint32_t> owners = findOwners(graphOfUses(index), categories);
  for (SymbolId id : index.ids()) {
    auto *variable = dyn_cast<GlobalVariable>(&program.global(id));
    if (owners.lookup(id) == severalOwners && variable && isDeviceGlobal(*variable) &&
        hasImageScope(*variable))
      return makeError(
          "device_global variable '" + variable->getName() +
          "' with property \"device_image_scope\" is used in more than one device image.");
  }
  return Error::success();
}

} // namespace kerf::sycl
