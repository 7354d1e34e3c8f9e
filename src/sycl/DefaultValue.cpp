#include "sycl/DefaultValue.h"

using namespace llvm;

namespace kerf::sycl {

bool isComposite(const Type &type) { return isa<StructType, ArrayType, FixedVectorType>(type); }

SmallVector<Element> elementsOf(Type &type, uint64_t offset, const DataLayout &layout) {
  SmallVector<Element> elements;
  if (auto *record = dyn_cast<StructType>(&type)) {
    for (auto [member, at] :
         zip_equal(record->elements(), layout.getStructLayout(record)->getMemberOffsets()))
      elements.push_back({member, offset + at});
    return elements;
  }
  Type *element = type.getContainedType(0);
  uint64_t count =
      type.isArrayTy() ? type.getArrayNumElements() : cast<FixedVectorType>(type).getNumElements();
  for (uint64_t position = 0; position < count; ++position)
    elements.push_back({element, offset + position * layout.getTypeAllocSize(element)});
  return elements;
}

static Constant *makeComposite(Type &type, ArrayRef<Constant *> elements) {
  if (auto *record = dyn_cast<StructType>(&type))
    return ConstantStruct::get(record, elements);
  if (auto *array = dyn_cast<ArrayType>(&type))
    return ConstantArray::get(array, elements);
  return ConstantVector::get(elements);
}

DefaultValue::DefaultValue(const Constant &value, Type &type, const DataLayout &layout)
    : layout(layout), contents(layout.getTypeStoreSize(&type), '\0'), defined(contents.size()) {
  write(value, 0);
  // The runtime expects a constant to start with a scalar, even if that is an empty member.
  if (!defined.empty())
    defined.set(0);
}

void DefaultValue::write(const Constant &value, uint64_t offset) {
  if (isa<UndefValue>(value))
    return;
  if (isComposite(*value.getType())) {
    for (auto [position, element] : enumerate(elementsOf(*value.getType(), offset, layout)))
      if (const Constant *member = value.getAggregateElement(position))
        write(*member, element.offset);
    return;
  }
  uint64_t size = layout.getTypeStoreSize(value.getType());
  APInt bits;
  if (auto *integer = dyn_cast<ConstantInt>(&value))
    bits = integer->getValue();
  else if (auto *real = dyn_cast<ConstantFP>(&value))
    bits = real->getValue().bitcastToAPInt();
  bits = bits.zext(8 * size);
  for (uint64_t byte = 0; byte < size && offset + byte < contents.size(); ++byte) {
    contents[offset + byte] = static_cast<char>(bits.extractBitsAsZExtValue(8, 8 * byte));
    defined.set(offset + byte);
  }
}

bool DefaultValue::isUndefined(Element element) const {
  uint64_t size = layout.getTypeStoreSize(element.type);
  return defined.find_first_in(element.offset, element.offset + size) < 0;
}

Constant *DefaultValue::read(Element element) const {
  Type &type = *element.type;
  if (isComposite(type)) {
    SmallVector<Constant *> members;
    for (Element member : elementsOf(type, element.offset, layout))
      members.push_back(read(member));
    return makeComposite(type, members);
  }
  uint64_t size = layout.getTypeStoreSize(&type);
  APInt bits(8 * size, 0);
  for (auto [byte, value] : enumerate(bytes().substr(element.offset, size)))
    bits.insertBits(static_cast<uint8_t>(value), 8 * byte, 8);
  bits = bits.trunc(layout.getTypeSizeInBits(&type));
  if (type.isPointerTy())
    return ConstantExpr::getIntToPtr(ConstantInt::get(type.getContext(), bits), &type);
  return ConstantExpr::getBitCast(ConstantInt::get(type.getContext(), bits), &type);
}

} // namespace kerf::sycl
