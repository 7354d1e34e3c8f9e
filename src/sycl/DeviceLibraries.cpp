#include "sycl/DeviceLibraries.h"

#include "support/Words.h"
#include "sycl/Annotations.h"
#include "sycl/PropertySet.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

enum Library : uint32_t {
  None = 0,
  Assert = 0x1,
  Math = 0x2,
  MathFp64 = 0x4,
  Complex = 0x8,
  ComplexFp64 = 0x10,
  String = 0x20,
  Imf = 0x40,
  ImfFp64 = 0x80,
  ImfBfloat16 = 0x100,
};

// These lists name the double-precision functions. Each has a twin for float, which ends in 'f'.
constexpr StringLiteral realFunctions =
    "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 fdim fma fmod "
    "frexp hypot ilogb ldexp lgamma log log10 log1p log2 logb modf nextafter pow remainder remquo "
    "scalbn sin sinh sqrt tan tanh tgamma";
constexpr StringLiteral complexFunctions =
    "cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog cpolar cpow cproj "
    "creal csin csinh csqrt ctan ctanh";

/// These names are listed without any suffix for accuracy or rounding, such as "_ha" or "_rn".
constexpr StringLiteral imfFp64Functions =
    "acos acosh asin asinh atan atan2 atanh cbrt cdfnorm cdfnorminv ceil copysign cos cosh cospi "
    "dadd ddiv dmul dsub erf erfc erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs fdim floor fma "
    "fmax fmin fmod frexp hypot i0 i1 ilogb inv isfinite isinf isnan j0 j1 jn ldexp lgamma llrint "
    "llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter norm norm3d "
    "norm4d pow pown rcbrt rcp64h remainder remquo rhypot rint rnorm rnorm3d rnorm4d round rsqrt "
    "scalbn signbit sin sincos sincospi sinh sinpi sqrt tan tanh tgamma trunc y0 y1 yn";

Library imfLibraryOf(StringRef name) {
  if (name.contains("double") || hasWord(imfFp64Functions, name.split('_').first))
    return ImfFp64;
  return name.contains("bfloat16") || name.contains("bf16") ? ImfBfloat16 : Imf;
}

Library libraryOf(StringRef name) {
  if (name.consume_front("imf_"))
    return imfLibraryOf(name);
  if (hasWord("assert_fail assert_read", name))
    return Assert;
  if (hasWord("memcmp memcpy memset", name))
    return String;
  if (hasWord(realFunctions, name))
    return MathFp64;
  if (hasWord(complexFunctions, name) || hasWord("__divdc3 __muldc3", name))
    return ComplexFp64;
  StringRef twin = name.ends_with("f") ? name.drop_back() : "";
  if (hasWord(realFunctions, twin) || hasWord("abs labs llabs div ldiv lldiv", name))
    return Math;
  if (hasWord(complexFunctions, twin) || hasWord("__divsc3 __mulsc3", name))
    return Complex;
  return None;
}

} // namespace

uint32_t requiredLibraries(const Module &image) {
  uint32_t mask = 0;
  if (isSpir(image))
    for (const Function &function : image)
      if (StringRef name = function.getName();
          function.isDeclaration() && name.consume_front("__devicelib_"))
        mask |= libraryOf(name);
  return mask;
}

void printLibraryProperties(const Module &library, bool isNative, raw_ostream &stream) {
  PropertySet exports, metadata;
  for (const Function &function : library)
    if (!function.isDeclaration() && function.getCallingConv() == CallingConv::SPIR_FUNC &&
        function.getName().starts_with("__devicelib_"))
      exports.setNumber(function.getName(), 1);
  metadata.setNumber("bfloat16", isNative);
  exports.print("exported symbols", stream);
  metadata.print("devicelib metadata", stream);
}

} // namespace kerf::sycl
