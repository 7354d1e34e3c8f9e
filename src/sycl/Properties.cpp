// Properties tell the SYCL runtime about an image. Each set of them has a function here, and a row
// in the table at the end of this file.

#include "sycl/Properties.h"

#include "ir/Indexer.h"
#include "sycl/Annotations.h"
#include "sycl/DeviceLibraries.h"
#include "sycl/Sanitizers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

auto kernelsOf(const Image &image) {
  return make_filter_range(image.module, [](const Function &function) {
    return isKernel(function) && !function.isDeclaration();
  });
}

auto deviceGlobalsOf(const Image &image) {
  return make_filter_range(image.module.globals(), isDeviceGlobal);
}

void libraryMask(const Image &image, PropertySet &set) {
  set.setNumber("DeviceLibReqMask", requiredLibraries(image.module));
}

void deviceRequirements(const Image &image, PropertySet &set) {
  const Requirements &needs = image.requirements;
  set.setArray<uint32_t>("aspects", make_first_range(needs.aspects));
  if (!needs.fixedTargets.empty())
    set.setArray<uint32_t>("fixed_target", needs.fixedTargets);
  if (!needs.jointMatrix.empty())
    set.setBytes("joint_matrix", needs.jointMatrix);
  if (!needs.jointMatrixMad.empty())
    set.setBytes("joint_matrix_mad", needs.jointMatrixMad);
  // A size is stated only if it holds for the whole image. Without a split, kernels with different
  // sizes can share one.
  if (needs.subGroupSizes.size() == 1)
    set.setNumber("reqd_sub_group_size", *needs.subGroupSizes.begin());
  if (!needs.workGroupSize.empty() && image.options.split != SplitMode::None)
    set.setArray<uint64_t>("reqd_work_group_size_uint64_t", needs.workGroupSize);
  if (needs.workGroupDimensions)
    set.setNumber("work_group_num_dim", *needs.workGroupDimensions);
  if (!image.target.empty())
    set.setBytes("compile_target", image.target);
}

void specConstantLayouts(const Image &image, PropertySet &set) {
  for (const SpecConstant &constant : image.specConstants) {
    SmallVector<uint32_t> words;
    for (auto [id, offset, size] : constant.fields)
      words.append({id, offset, size});
    set.setArray<uint32_t>(constant.name, words);
  }
}

void specConstantDefaults(const Image &image, PropertySet &set) {
  std::string all;
  for (const SpecConstant &constant : image.specConstants)
    all += constant.defaults;
  if (!image.specConstants.empty())
    set.setBytes("all", all);
}

void omittedParameters(const Image &image, PropertySet &set) {
  for (const Function &function : image.module)
    if (auto omitted = integersOf(function, Note::OmittedArguments); !omitted.empty())
      set.setBits(function.getName(),
                  map_to_vector(omitted, [](uint64_t flag) { return flag != 0; }));
}

void exportedSymbols(const Image &image, PropertySet &set) {
  for (const Function *entry : image.entryPoints)
    if (entry->getCallingConv() == CallingConv::SPIR_FUNC && !isVirtual(*entry))
      set.setNumber(entry->getName(), 1);
}

void kernelNames(const Image &image, PropertySet &set) {
  for (const Function *entry : image.entryPoints)
    if (isKernel(*entry))
      set.setNumber(entry->getName(), 1);
}

void importedSymbols(const Image &image, PropertySet &set) {
  for (const Function &function : image.module)
    if (function.isDeclaration() && !function.use_empty() && !isVirtual(function) &&
        isImportable(function, image.options))
      set.setNumber(function.getName(), 1);
}

void programMetadata(const Image &image, PropertySet &set) {
  struct Field {
    Note note;
    StringLiteral key;
    bool isArray;
  };
  static constexpr Field fields[] = {
      {Note::WorkGroupSize, "@reqd_work_group_size", true},
      {Note::SubGroupSize, "@reqd_sub_group_size", false},
      {Note::WorkGroupDimensions, "@work_group_num_dim", false},
      {Note::MaxWorkGroupSize, "@max_work_group_size", true},
      {Note::MaxLinearWorkGroupSize, "@max_linear_work_group_size", false},
  };
  for (const Function &function : image.module) {
    for (const Field &field : fields) {
      auto values = integersOf(function, field.note);
      if (!values.empty() && field.isArray)
        set.setArray<uint32_t>(function.getName() + field.key, values);
      else if (!values.empty())
        set.setNumber(function.getName() + field.key, values[0]);
    }
  }
  for (const GlobalVariable &variable : deviceGlobalsOf(image))
    set.setBytes(attributeOf(variable, "sycl-unique-id") + "@global_id_mapping",
                 variable.getName());
}

void miscellany(const Image &image, PropertySet &set) {
  auto copyAttribute = [&](StringRef attribute, StringRef key) {
    auto hasIt = [&](const Function *entry) { return entry->hasFnAttribute(attribute); };
    if (const auto *first = find_if(image.entryPoints, hasIt); first != image.entryPoints.end())
      set.setNumber(key, numberIn(attributeOf(**first, attribute)));
  };
  if (image.kind == ImageKind::Esimd)
    set.setNumber("isEsimdImage", 1);
  copyAttribute("sycl-register-alloc-mode", "sycl-register-alloc-mode");
  copyAttribute("sycl-grf-size", "sycl-grf-size");
  if (image.kind != ImageKind::LinkedBack)
    copyAttribute("sycl-optlevel", "optLevel");
  if (StringRef sanitizer = sanitizerOf(image.module); !sanitizer.empty())
    set.setBytes("sanUsed", sanitizer);
  if (image.hasDefaultValues)
    set.setNumber("specConstsReplacedWithDefault", 1);
}

void assertingKernels(const Image &image, PropertySet &set) {
  SetVector<const Function *> callers;
  if (const Function *fail = image.module.getFunction("__devicelib_assert_fail"))
    callers.insert(fail);
  bool anyKernelMay = false;
  for (size_t next = 0; next < callers.size(); ++next) {
    anyKernelMay |= next > 0 && callers[next]->hasFnAttribute("referenced-indirectly");
    for (const Use &use : callers[next]->uses())
      if (auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
        callers.insert(call->getFunction());
  }
  for (const Function &kernel : kernelsOf(image))
    if (anyKernelMay || callers.contains(&kernel))
      set.setNumber(kernel.getName(), 1);
}

void implicitLocalArguments(const Image &image, PropertySet &set) {
  for (const Function &kernel : kernelsOf(image)) {
    if (!isSpir(image.module) || !kernel.hasFnAttribute("sycl-work-group-static"))
      continue;
    uint32_t position = UINT32_MAX;
    for (unsigned parameter : reverse(seq<unsigned>(kernel.arg_size())))
      if (kernel.getAttributes().hasParamAttr(parameter, "sycl-implicit-local-arg"))
        position = parameter;
    set.setNumber(kernel.getName(), position);
  }
}

void deviceGlobals(const Image &image, PropertySet &set) {
  for (const GlobalVariable &variable : deviceGlobalsOf(image))
    set.setArray<uint32_t>(
        attributeOf(variable, "sycl-unique-id"),
        {numberIn(attributeOf(variable, "sycl-device-global-size")), hasImageScope(variable)});
}

void hostPipes(const Image &image, PropertySet &set) {
  for (const GlobalVariable &variable : image.module.globals())
    if (variable.hasAttribute("sycl-host-pipe"))
      set.setArray<uint32_t>(attributeOf(variable, "sycl-unique-id"),
                             {numberIn(attributeOf(variable, "sycl-host-pipe-size"))});
}

void virtualFunctions(const Image &image, PropertySet &set) {
  std::set<StringRef> used;
  for (const Function &function : image.module) {
    if (function.isDeclaration())
      continue;
    if (isVirtual(function)) {
      set.setBytes("virtual-functions-set", attributeOf(function, "indirectly-callable"));
      break;
    }
    if (function.hasFnAttribute("calls-indirectly"))
      for (StringRef name : split(attributeOf(function, "calls-indirectly"), ','))
        used.insert(name);
  }
  if (!used.empty())
    set.setBytes("uses-virtual-functions-set", join(used, ","));
}

void registeredKernels(const Image &image, PropertySet &set) {
  const NamedMDNode *registered = image.module.getNamedMetadata("sycl_registered_kernels");
  if (!registered || registered->getNumOperands() == 0)
    return;
  for (const MDOperand &operand : registered->getOperand(0)->operands())
    if (std::optional<RegisteredKernel> kernel = parseRegisteredKernel(operand))
      set.setBytes(kernel->userName, kernel->symbol);
}

struct SetMaker {
  StringLiteral name;
  void (*fill)(const Image &, PropertySet &);
  /// This option turns the set on. It is null if the set needs no option.
  bool PropertyOptions::*option = nullptr;
  bool printedIfEmpty = false;
};

constexpr SetMaker setMakers[] = {
    {"devicelib req mask", libraryMask},
    {"device requirements", deviceRequirements},
    {"specialization constants", specConstantLayouts},
    {"specialization constants default values", specConstantDefaults},
    {"kernel param opt", omittedParameters, &PropertyOptions::parameterInfo, true},
    {"exported symbols", exportedSymbols, &PropertyOptions::exportedSymbols},
    {"kernel names", kernelNames, &PropertyOptions::kernelNames},
    {"imported symbols", importedSymbols, &PropertyOptions::importedSymbols},
    {"program metadata", programMetadata, &PropertyOptions::programMetadata},
    {"misc properties", miscellany},
    {"assert used", assertingKernels},
    {"implicit local arg", implicitLocalArguments},
    {"device globals", deviceGlobals, &PropertyOptions::deviceGlobals},
    {"host pipes", hostPipes},
    {"virtual functions", virtualFunctions},
    {"registered kernels", registeredKernels},
};

} // namespace

void printProperties(const Image &image, raw_ostream &stream) {
  for (const SetMaker &maker : setMakers) {
    if (maker.option && !(image.options.propertySets.*maker.option))
      continue;
    PropertySet set;
    maker.fill(image, set);
    if (!set.empty() || maker.printedIfEmpty)
      set.print(maker.name, stream);
  }
}

} // namespace kerf::sycl
