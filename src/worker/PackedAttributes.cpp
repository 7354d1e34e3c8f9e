// An attribute is three fields: its place, its name after a quote or else its kind's number, and
// its value. The value of a list of ranges is their width, and then their bounds.

#include "worker/PackedAttributes.h"

#include "support/Record.h"
#include "target/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {
namespace {

uint64_t toNumber(StringRef text) {
  uint64_t number = 0;
  std::ignore = to_integer(text, number);
  return number;
}

std::string packValue(Attribute attribute) {
  if (attribute.isStringAttribute())
    return attribute.getValueAsString().str();
  if (attribute.isEnumAttribute() || attribute.isIntAttribute())
    return utostr(attribute.isIntAttribute() ? attribute.getValueAsInt() : 0);
  ArrayRef<ConstantRange> ranges = attribute.isConstantRangeAttribute()
                                       ? attribute.getValueAsConstantRange()
                                       : attribute.getValueAsConstantRangeList();
  Record fields = {utostr(ranges.front().getBitWidth())};
  for (const ConstantRange &range : ranges)
    for (const APInt &bound : {range.getLower(), range.getUpper()})
      fields.push_back(toString(bound, 10, /*Signed=*/false));
  return pack(fields);
}

Attribute unpackAttribute(LLVMContext &context, StringRef name, StringRef value) {
  if (name.consume_front("\""))
    return Attribute::get(context, name, value);
  auto kind = static_cast<Attribute::AttrKind>(toNumber(name));
  if (Attribute::isEnumAttrKind(kind) || Attribute::isIntAttrKind(kind))
    return Attribute::get(context, kind, toNumber(value));
  Record fields = unpack(value).value_or(Record());
  auto bound = [&](size_t field) { return APInt(toNumber(fields[0]), fields[field], 10); };
  SmallVector<ConstantRange> ranges;
  for (size_t field = 1; field + 1 < fields.size(); field += 2)
    ranges.emplace_back(bound(field), bound(field + 1));
  return Attribute::isConstantRangeAttrKind(kind) ? Attribute::get(context, kind, ranges.front())
                                                  : Attribute::get(context, kind, ranges);
}

} // namespace

std::string packAttributes(const Function &function) {
  ArrayRef<StringLiteral> inherited =
      Target::create(function.getParent()->getTargetTriple())->inheritedAttributes;
  Record fields;
  AttributeList list = function.getAttributes();
  for (unsigned place : list.indexes()) {
    for (Attribute attribute : list.getAttributes(place)) {
      bool isString = attribute.isStringAttribute();
      if (attribute.isTypeAttribute() ||
          (isString && is_contained(inherited, attribute.getKindAsString())))
        continue;
      fields.insert(fields.end(), {utostr(place),
                                   isString ? "\"" + attribute.getKindAsString().str()
                                            : utostr(attribute.getKindAsEnum()),
                                   packValue(attribute)});
    }
  }
  return pack(fields);
}

void setAttributes(Function &function, StringRef packed) {
  LLVMContext &context = function.getContext();
  AttributeList old = function.getAttributes();
  std::vector<SmallVector<Attribute>> sets(function.arg_size() + 2);
  // The function's own place is -1, its result's is 0, and its parameters' follow.
  for (unsigned place : old.indexes())
    for (Attribute attribute : old.getAttributes(place))
      if (attribute.isTypeAttribute())
        sets[place + 1].push_back(attribute);
  Record fields = unpack(packed).value_or(Record());
  for (size_t field = 0; field + 2 < fields.size(); field += 3)
    sets[static_cast<unsigned>(toNumber(fields[field]) + 1)].push_back(
        unpackAttribute(context, fields[field + 1], fields[field + 2]));

  SmallVector<AttributeSet> all;
  for (ArrayRef<Attribute> set : sets)
    all.push_back(AttributeSet::get(context, set));
  function.setAttributes(AttributeList::get(context, all[0], all[1], ArrayRef(all).drop_front(2)));
}

} // namespace kerf
