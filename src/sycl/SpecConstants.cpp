// The front end reads a specialization constant through a call that names it:
//
//   %x = call i32 @__sycl_getScalar2020SpecConstantValue(@name, @default, %buffer)
//
//   native:     %x = call i32 @__spirv_SpecConstant(i32 ID, i32 DEFAULT)
//   emulation:  %x = load i32, ptr %buffer + OFFSET
//   defaults:   %x = DEFAULT
//
// Ids and offsets count from 0 in each image. A native composite has an id for each scalar.

#include "sycl/SpecConstants.h"

#include "sycl/Annotations.h"
#include "sycl/DefaultValue.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

/// A constant of more bytes than this is surely a mistake, and could take a call for each byte.
constexpr uint64_t largestConstant = 1 << 24;

bool isPrivateAlloca(const Function &function) {
  return function.getName().starts_with("llvm.sycl.alloca");
}

/// One call that reads a constant.
struct Read {
  StringRef name;
  Type *type;
  Constant *defaultValue;
  Value *buffer;
  /// A composite is stored through this pointer. It is null if the call returns the value.
  Value *result;
};

/// Returns the constant's name. Unoptimized code passes the name through a local variable, whose
/// load and store are removed here if nothing else needs them.
Value *takeName(CallBase &call, unsigned argument) {
  auto *load = dyn_cast<LoadInst>(call.getArgOperand(argument)->stripPointerCasts());
  if (!load)
    return call.getArgOperand(argument);
  const Value *slot = load->getPointerOperand()->stripPointerCasts();
  StoreInst *store = nullptr;
  unsigned loads = 0;
  for (Instruction &instruction : instructions(*call.getFunction())) {
    const Value *pointer = getLoadStorePointerOperand(&instruction);
    if (!pointer || pointer->stripPointerCasts() != slot)
      continue;
    if (isa<LoadInst>(instruction))
      ++loads;
    else if (std::exchange(store, cast<StoreInst>(&instruction)))
      return load;
  }
  if (!store)
    return load;
  Value *name = store->getValueOperand();
  if (loads == 1 && load->hasOneUse()) {
    load->replaceAllUsesWith(PoisonValue::get(load->getType()));
    load->eraseFromParent();
    store->eraseFromParent();
  }
  return name;
}

bool isPlainData(const Type &type) {
  if (!isComposite(type))
    return type.isIntegerTy() || type.isFloatingPointTy() || type.isPointerTy();
  return all_of(type.subtypes(), [](const Type *member) { return isPlainData(*member); });
}

Expected<Read> parseRead(CallBase &call) {
  auto fault = [&](const Twine &what) {
    return makeError("in function '" + call.getFunction()->getName() +
                     "': a specialization constant " + what);
  };
  unsigned first = call.hasStructRetAttr() ? 1 : 0;
  bool isAlloca = isPrivateAlloca(*call.getCalledFunction());
  if (call.arg_size() < first + (isAlloca ? 5 : 3) ||
      (isAlloca && !isa<ConstantInt>(call.getArgOperand(4))))
    return fault("is read with the wrong arguments");

  Read read{.buffer = call.getArgOperand(first + 2)};
  if (!getConstantStringInfo(takeName(call, first)->stripPointerCasts(), read.name))
    return fault("has no constant string for a name");
  auto *holder = dyn_cast<GlobalVariable>(call.getArgOperand(first + 1)->stripPointerCasts());
  if (holder && holder->hasInitializer())
    read.defaultValue = holder->getInitializer()->getAggregateElement(0U);
  if (!read.defaultValue)
    return fault("has no default value: '" + read.name + "'");

  read.result = first ? call.getArgOperand(0) : nullptr;
  read.type = isAlloca ? read.defaultValue->getType()
              : first  ? call.getParamStructRetType(0)
                       : call.getType();
  if (!read.type->isSized() || !isPlainData(*read.type) ||
      (isAlloca && !read.type->isIntegerTy()) ||
      call.getDataLayout().getTypeStoreSize(read.type) > largestConstant)
    return fault("has a type that cannot be lowered: '" + read.name + "'");
  return read;
}

/// Spells a type for the name of a SPIR-V builtin. Those names need only be distinct.
std::string mangle(const Type &type) {
  if (auto *record = dyn_cast<StructType>(&type))
    return record->hasName() ? record->getName().str() : "";
  if (type.isArrayTy())
    return ("A" + Twine(type.getArrayNumElements()) + "_" + mangle(*type.getContainedType(0)))
        .str();
  if (auto *vector = dyn_cast<FixedVectorType>(&type))
    return ("Dv" + Twine(vector->getNumElements()) + "_" + mangle(*type.getContainedType(0))).str();
  if (type.isFloatingPointTy())
    return type.isFloatTy() ? "f" : type.isDoubleTy() ? "d" : type.isHalfTy() ? "Dh" : "DF16b";
  unsigned bits = type.getScalarSizeInBits();
  return bits == 8 ? "a" : bits == 16 ? "s" : bits == 32 ? "i" : "x";
}

class Lowering {
public:
  Lowering(Module &image, SpecConstantMode mode)
      : image(image), layout(image.getDataLayout()), mode(mode), builder(image.getContext()) {}

  Error lower(CallBase &call);
  std::vector<SpecConstant> finish();

private:
  /// The state of a walk over one native constant.
  struct Walk {
    const DefaultValue &value;
    uint32_t nextId;
    std::vector<SpecConstant::Field> fields;
  };

  Value *callBuiltin(StringRef name, Type *result, ArrayRef<Value *> arguments);
  Value *emitNative(Element element, Walk &walk);
  Value *lowerNative(const Read &read, const DefaultValue &value);
  Value *lowerEmulated(const Read &read, const DefaultValue &value);
  void addDefaultNode(Constant *value);

  Module &image;
  const DataLayout &layout;
  SpecConstantMode mode;
  IRBuilder<> builder;
  std::vector<SpecConstant> constants;
  std::vector<MDNode *> defaultNodes;
  /// `starts` has the first id of each native constant, or the offset of each emulated one. `next`
  /// is the first id or offset that is still free.
  StringMap<uint32_t> starts;
  uint32_t next = 0;
};

Value *Lowering::callBuiltin(StringRef name, Type *result, ArrayRef<Value *> arguments) {
  auto *type =
      FunctionType::get(result, map_to_vector(arguments, std::mem_fn(&Value::getType)), false);
  // Unnamed structs are all mangled alike, so a name may already be taken by another signature.
  std::string free = name.str();
  Function *builtin = nullptr;
  while ((builtin = image.getFunction(free)) && builtin->getFunctionType() != type)
    free += '_';
  if (!builtin) {
    builtin = Function::Create(type, GlobalValue::ExternalLinkage, free, image);
    builtin->setCallingConv(CallingConv::SPIR_FUNC);
  }
  CallInst *call = builder.CreateCall(builtin, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

Value *Lowering::emitNative(Element element, Walk &walk) {
  auto offset = static_cast<uint32_t>(element.offset);
  auto size = static_cast<uint32_t>(layout.getTypeStoreSize(element.type));
  if (walk.value.isUndefined(element)) {
    ++walk.nextId;
    return UndefValue::get(element.type);
  }
  if (!isComposite(*element.type)) {
    walk.fields.push_back({walk.nextId, offset, size});
    return callBuiltin("_Z20__spirv_SpecConstanti" + mangle(*element.type), element.type,
                       {builder.getInt32(walk.nextId++), walk.value.read(element)});
  }

  std::string name = "_Z29__spirv_SpecConstantComposite";
  SmallVector<Value *> members;
  for (Element member : elementsOf(*element.type, offset, layout)) {
    name += mangle(*member.type);
    members.push_back(emitNative(member, walk));
  }
  if (element.type->isStructTy() && !walk.fields.empty())
    if (uint32_t end = walk.fields.back().offset + walk.fields.back().size; end < offset + size)
      walk.fields.push_back({SpecConstant::padding, end, offset + size - end});
  return callBuiltin(name + "_R" + mangle(*element.type), element.type, members);
}

void Lowering::addDefaultNode(Constant *value) {
  defaultNodes.push_back(MDTuple::get(image.getContext(), ConstantAsMetadata::get(value)));
}

Value *Lowering::lowerNative(const Read &read, const DefaultValue &value) {
  auto [start, isNew] = starts.try_emplace(read.name, next);
  Walk walk{value, start->second, {}};
  Value *result = emitNative({read.type, 0}, walk);
  if (isNew) {
    next = walk.nextId;
    size_t span = walk.fields.empty() ? 0 : walk.fields.back().offset + walk.fields.back().size;
    constants.push_back({read.name.str(), walk.fields, value.bytes().take_front(span).str()});
    addDefaultNode(read.defaultValue);
  }
  return result;
}

Value *Lowering::lowerEmulated(const Read &read, const DefaultValue &value) {
  auto [start, isNew] =
      starts.try_emplace(read.name, alignTo(next, layout.getABITypeAlign(read.type)));
  if (isNew) {
    // The runtime finds a constant by adding up the sizes of those before it, so a gap for
    // alignment is added to the previous constant.
    if (uint32_t gap = start->second - next) {
      SpecConstant &previous = constants.back();
      previous.fields.push_back({SpecConstant::padding, previous.fields.front().size, gap});
      previous.defaults.append(gap, '\0');
      addDefaultNode(Constant::getNullValue(ArrayType::get(builder.getInt8Ty(), gap)));
    }
    auto id = static_cast<uint32_t>(constants.size()),
         size = static_cast<uint32_t>(value.bytes().size());
    constants.push_back({read.name.str(), {{id, 0, size}}, value.bytes().str()});
    addDefaultNode(read.defaultValue);
    next = start->second + size;
  }
  Value *address = builder.Insert(
      GetElementPtrInst::Create(builder.getInt8Ty(), read.buffer, builder.getInt32(start->second)));
  return builder.CreateLoad(read.type, address);
}

Error Lowering::lower(CallBase &call) {
  Expected<Read> read = parseRead(call);
  if (!read)
    return read.takeError();
  builder.SetInsertPoint(&call);
  Type *wanted = read->type;
  if (wanted->isIntegerTy(1))
    read->type = builder.getInt8Ty();

  DefaultValue defaults(*read->defaultValue, *read->type, layout);
  Value *value = mode == SpecConstantMode::Native      ? lowerNative(*read, defaults)
                 : mode == SpecConstantMode::Emulation ? lowerEmulated(*read, defaults)
                                                       : defaults.read({read->type, 0});
  if (wanted != read->type)
    value = builder.CreateTrunc(value, wanted);

  if (isPrivateAlloca(*call.getCalledFunction())) {
    AllocaInst *array = builder.CreateAlloca(call.getArgOperand(3)->getType(), value);
    array->setAlignment(
        cast<ConstantInt>(call.getArgOperand(4))->getMaybeAlignValue().valueOrOne());
    value = builder.CreatePointerBitCastOrAddrSpaceCast(array, call.getType());
  }
  if (read->result)
    builder.CreateAlignedStore(value, read->result, call.getParamAlign(0));
  else
    call.replaceAllUsesWith(value);
  call.eraseFromParent();
  return Error::success();
}

std::vector<SpecConstant> Lowering::finish() {
  if (mode == SpecConstantMode::Defaults) {
    image.getOrInsertNamedMetadata("sycl.specialization-constants-default-values-module");
    return {};
  }
  NamedMDNode *layouts = image.getOrInsertNamedMetadata("sycl.specialization-constants");
  for (const SpecConstant &constant : constants) {
    SmallVector<Metadata *> operands = {MDString::get(image.getContext(), constant.name)};
    for (auto [id, offset, size] : constant.fields)
      for (uint32_t number : {id, offset, size})
        operands.push_back(ConstantAsMetadata::get(builder.getInt32(number)));
    layouts->addOperand(MDTuple::get(image.getContext(), operands));
  }
  NamedMDNode *defaults =
      image.getOrInsertNamedMetadata("sycl.specialization-constants-default-values");
  for (MDNode *node : defaultNodes)
    defaults->addOperand(node);
  return std::move(constants);
}

} // namespace

bool readsSpecConstant(const Function &function, SpecConstantMode mode) {
  if (mode == SpecConstantMode::Keep || !function.isDeclaration())
    return false;
  // A SPIR-V array of variable length takes only a native constant, so emulation leaves it alone.
  if (isPrivateAlloca(function))
    return mode != SpecConstantMode::Emulation || !isSpir(*function.getParent());
  return is_contained(
      {"__sycl_getScalar2020SpecConstantValue", "__sycl_getComposite2020SpecConstantValue"},
      unscopedName(function));
}

Expected<std::vector<SpecConstant>> lowerSpecConstants(Module &image, SpecConstantMode mode) {
  if (mode == SpecConstantMode::Keep)
    return std::vector<SpecConstant>();
  SmallPtrSet<const Function *, 8> readers, users;
  for (const Function &function : image) {
    if (!readsSpecConstant(function, mode))
      continue;
    readers.insert(&function);
    for (const User *user : function.users())
      if (auto *call = dyn_cast<CallInst>(user))
        users.insert(call->getFunction());
  }

  SmallVector<CallInst *> calls;
  for (Function &function : image)
    if (users.contains(&function))
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&instruction))
          if (readers.contains(call->getCalledFunction()))
            calls.push_back(call);

  Lowering lowering(image, mode);
  for (CallInst *call : calls)
    if (Error error = lowering.lower(*call))
      return error;
  return lowering.finish();
}

} // namespace kerf::sycl
