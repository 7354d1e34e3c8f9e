// This file interprets the rows of `BuiltinTable`, and expands the few builtins that are not a
// single intrinsic.

#include "sycl/esimd/Builtins.h"

#include "support/Words.h"
#include "sycl/esimd/BuiltinTable.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace kerf::sycl::esimd {
namespace {

constexpr StringLiteral atomicOperations[] = {
    "add",  "sub",  "inc", "dec", "min", "max",  "xchg", "cmpxchg", "and",  "or",  "xor",
    "imin", "imax", "",    "",    "",    "fmax", "fmin", "fcmpwr",  "fadd", "fsub"};

SmallVector<StringRef> wordsOf(StringRef list) {
  SmallVector<StringRef> words;
  SplitString(list, words);
  return words;
}

unsigned numberIn(StringRef text) {
  unsigned number = 0;
  text.consumeInteger(10, number);
  return number;
}

/// Lowers one call. A call that does not fit its builtin sets `problem`, and gets stand-ins for
/// what it lacks, so that no step needs a check of its own.
class CallLowering {
public:
  explicit CallLowering(CallInst &call)
      : call(call), builder(&call), name(builtinName(*call.getCalledFunction())),
        templates(parseTemplateArguments(call.getCalledFunction()->getName())) {}

  Error run();

private:
  Value *argument(unsigned position);
  /// Returns an argument that must be an integer or a vector of integers.
  Value *integers(unsigned position);
  int64_t templateValue(unsigned position);
  Value *predicate(unsigned position);
  Align alignment();

  void addOperands(StringRef word, SmallVectorImpl<Value *> &operands);
  std::string intrinsicName(StringRef pattern);
  Value *interpret(const BuiltinRow &row);
  Value *expandMemoryAccess();
  Value *expandMask();
  Value *expand();

  CallInst &call;
  IRBuilder<> builder;
  StringRef name;
  SmallVector<TemplateArgument, 8> templates;
  std::string problem;
};

Value *CallLowering::argument(unsigned position) {
  if (position < call.arg_size())
    return call.getArgOperand(position);
  problem = "has too few arguments";
  return builder.getInt32(0);
}

Value *CallLowering::integers(unsigned position) {
  if (Value *value = argument(position); value->getType()->isIntOrIntVectorTy())
    return value;
  problem = "needs integers for argument " + utostr(position);
  return builder.getInt32(0);
}

int64_t CallLowering::templateValue(unsigned position) {
  if (position < templates.size() && templates[position].value)
    return *templates[position].value;
  problem = "has no number for template argument " + utostr(position);
  return 1;
}

Value *CallLowering::predicate(unsigned position) {
  return builder.CreateIsNotNull(integers(position));
}

Align CallLowering::alignment() {
  if (auto bytes = static_cast<uint64_t>(templateValue(2)); isPowerOf2_64(bytes))
    return Align(bytes);
  problem = "has an alignment that is no power of two";
  return {};
}

void CallLowering::addOperands(StringRef word, SmallVectorImpl<Value *> &operands) {
  auto [source, width] = word.split(':');
  unsigned position = numberIn(source.drop_front());
  auto constant = [&](int64_t value, unsigned bits) {
    return builder.getInt(APInt(64, value).trunc(width.empty() ? bits : numberIn(width)));
  };
  if (source.ends_with(".."))
    append_range(operands, drop_begin(call.args(), std::min(position, call.arg_size())));
  else if (source.starts_with("a"))
    operands.push_back(argument(position));
  else if (source.starts_with("p"))
    operands.push_back(predicate(position));
  else if (source.starts_with("t"))
    operands.push_back(constant(templateValue(position),
                                position < templates.size() ? templates[position].bits : 32));
  else if (source != "U")
    operands.push_back(constant(numberIn(source), 32));
  else if (!call.getType()->isVoidTy())
    operands.push_back(UndefValue::get(call.getType()));
  else
    problem = "has no result";
}

std::string CallLowering::intrinsicName(StringRef pattern) {
  if (pattern.starts_with("="))
    return join(split(pattern == "=" ? name : name.rsplit('_').first, '_'), ".");
  if (pattern.consume_back("+k"))
    return (pattern + (call.getType()->isFPOrFPVectorTy() ? "f" : "i")).str();
  if (!pattern.consume_back("+op"))
    return pattern.str();

  auto number = static_cast<uint64_t>(templateValue(0));
  StringRef operation =
      number < std::size(atomicOperations) ? StringRef(atomicOperations[number]) : "";
  if (operation.empty() || (pattern.starts_with("svm") && hasWord("fadd fsub", operation)))
    problem = "has no atomic operation " + utostr(number);
  return (pattern + "." + operation).str();
}

Value *CallLowering::interpret(const BuiltinRow &row) {
  SmallVector<Value *> operands;
  for (StringRef word : wordsOf(row.operands))
    addOperands(word, operands);
  bool isTest = hasWord("any all", name), hasCarry = hasWord("addc subb", name);
  Type *result = call.getType();
  if (isTest)
    result = builder.getInt1Ty();
  else if (hasCarry)
    result = StructType::get(operands[0]->getType(), operands[0]->getType());

  std::string intrinsic = intrinsicName(row.intrinsic);
  for (StringRef word : wordsOf(row.overloads)) {
    if (word != "R" && numberIn(word) >= operands.size())
      problem = "has too few arguments";
    else
      intrinsic += overloadSuffix(word == "R" ? result : operands[numberIn(word)]->getType());
  }

  CallInst *lowered = callGenX(builder, intrinsic, result, operands, row.effect);
  if (!result->isVoidTy())
    lowered->setName(call.getName() + ".esimd");
  if (hasCarry)
    return builder.CreateStore(lowered, argument(0));
  return isTest && call.getType()->isIntegerTy() ? builder.CreateZExt(lowered, call.getType())
                                                 : lowered;
}

Value *CallLowering::expandMemoryAccess() {
  StringRef access = name;
  bool isLocal = access.consume_front("slm_");
  Type *pointer = builder.getPtrTy(isLocal ? localAddressSpace : genericAddressSpace);
  auto addresses = [&](unsigned position) {
    Value *offsets = integers(position);
    return builder.CreateIntToPtr(offsets, offsets->getType()->getWithNewType(pointer));
  };
  auto block = [&] { return isLocal ? addresses(0) : argument(0); };

  if (access.ends_with("block_st"))
    return builder.CreateAlignedStore(argument(1), block(), alignment());
  if (access.ends_with("block_ld"))
    return builder.CreateAlignedLoad(call.getType(), block(), alignment());
  bool gathers = access == "gather_ld";
  if (!argument(gathers ? 0 : 1)->getType()->isVectorTy() ||
      (gathers && !call.getType()->isVectorTy())) {
    problem = "needs vectors";
    return nullptr;
  }
  Value *pointers = addresses(gathers ? 0 : 1), *mask = predicate(gathers ? 1 : 2);
  if (!problem.empty())
    return nullptr;
  return gathers
             ? builder.CreateMaskedGather(call.getType(), pointers, alignment(), mask, argument(2))
             : builder.CreateMaskedScatter(argument(0), pointers, alignment(), mask);
}

Value *CallLowering::expandMask() {
  int64_t lanes = templateValue(0);
  if (lanes < 1 || lanes > 32 || !call.getType()->isIntOrIntVectorTy()) {
    problem = "needs from 1 to 32 lanes";
    return nullptr;
  }
  Type *packed = builder.getIntNTy(lanes);
  bool packs = name == "pack_mask";
  // The types are checked here, because the builder folds casts of constants and the verifier would
  // not see a wrong one.
  Type *given = integers(0)->getType();
  auto *mask = dyn_cast<FixedVectorType>(packs ? given : call.getType());
  Type *number = packs ? call.getType() : given;
  if (!mask || mask->getNumElements() != lanes || !number->isIntegerTy() ||
      number->getIntegerBitWidth() < lanes) {
    problem = "has the wrong type";
    return nullptr;
  }
  if (packs)
    return builder.CreateZExt(builder.CreateBitCast(predicate(0), packed), call.getType());
  Value *bits = builder.CreateBitCast(builder.CreateTrunc(integers(0), packed),
                                      FixedVectorType::get(builder.getInt1Ty(), lanes));
  return builder.CreateZExt(bits, call.getType());
}

Value *CallLowering::expand() {
  if (const BuiltinRow *row = findBuiltinRow(name))
    return interpret(*row);
  if (hasWord("svm_block_ld svm_block_st slm_block_ld slm_block_st gather_ld slm_gather_ld "
              "scatter_st slm_scatter_st",
              name))
    return expandMemoryAccess();
  if (hasWord("pack_mask unpack_mask", name))
    return expandMask();
  if (name == "fmadd" && call.getType()->isFPOrFPVectorTy())
    return builder.CreateIntrinsic(Intrinsic::fma, call.getType(),
                                   {argument(0), argument(1), argument(2)});
  return nullptr;
}

/// Checks the signature of a call that the layout of shared local memory will rely on.
bool fitsSlmBuiltin(const CallInst &call, StringRef name) {
  return call.arg_size() == 1 && call.getArgOperand(0)->getType()->isIntegerTy() &&
         (name == "slm_alloc" ? call.getType()->isIntegerTy() : call.getType()->isVoidTy());
}

Error CallLowering::run() {
  if (hasWord("slm_init slm_alloc slm_free", name) && !fitsSlmBuiltin(call, name))
    return errorIn(*call.getFunction(), "a call to __esimd_" + name + " has the wrong type");
  if (hasWord("slm_alloc slm_free vload vstore", name))
    return Error::success();
  Value *lowered = expand();
  if (!lowered && problem.empty())
    return errorIn(*call.getFunction(), "unknown ESIMD intrinsic: " + name);
  if (problem.empty() && !call.use_empty() && lowered->getType() != call.getType())
    problem = "has the wrong type";
  if (!problem.empty())
    return errorIn(*call.getFunction(), "a call to __esimd_" + name + " " + problem);
  if (!call.use_empty())
    call.replaceAllUsesWith(lowered);
  call.eraseFromParent();
  return Error::success();
}

} // namespace

Error lowerBuiltin(CallInst &call) { return CallLowering(call).run(); }

std::string overloadSuffix(Type *type) {
  // LLVM spells the suffix here. Any stock intrinsic with one overloaded type would serve.
  return Intrinsic::getNameNoUnnamedTypes(Intrinsic::is_constant, type)
      .substr(Intrinsic::getBaseName(Intrinsic::is_constant).size());
}

CallInst *callGenX(IRBuilder<> &builder, const Twine &name, Type *result,
                   ArrayRef<Value *> operands, Effect effect) {
  auto *type =
      FunctionType::get(result, map_to_vector(operands, std::mem_fn(&Value::getType)), false);
  Module &module = *builder.GetInsertBlock()->getModule();
  FunctionCallee callee = module.getOrInsertFunction(("llvm.genx." + name).str(), type);
  auto &intrinsic = cast<Function>(*callee.getCallee());
  intrinsic.setDoesNotThrow();
  intrinsic.setWillReturn();
  if (effect == Effect::Pure)
    intrinsic.setDoesNotAccessMemory();
  else if (effect == Effect::Read)
    intrinsic.setOnlyReadsMemory();
  else if (effect == Effect::Write)
    intrinsic.setOnlyWritesMemory();
  else if (effect == Effect::Convergent)
    intrinsic.setConvergent();
  return builder.CreateCall(callee, operands);
}

} // namespace kerf::sycl::esimd
