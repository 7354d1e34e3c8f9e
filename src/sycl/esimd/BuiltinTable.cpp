#include "sycl/esimd/BuiltinTable.h"

#include "support/Words.h"

#include "llvm/Demangle/Demangle.h"

#include <memory>

using namespace llvm;

namespace kerf::sycl::esimd {

using enum Effect;

// These macros spell the fields of a message to the load/store cache, starting at template argument
// 1 or 2.
#define LSC1 " t1:8 t2:8 t3:16 t4:32 t5:8 t6:8 t7:8 0:8 "
#define LSC2 " t2:8 t3:8 t4:16 t5:32 t6:8 t7:8 t8:8 0:8 "
#define BLOCK_2D "p0 t1:8 t2:8 t3:8 t4:8 t5:8 t6:16 t7:16 t8:8 a1.."
#define DESCRIPTOR "p0 a3 t1:8 t2:16 t3:16 a1 t4:32 t5:32 a2"

// clang-format off
constexpr BuiltinRow rows[] = {
  // Regions and registers
  {"rdregion",   "rdregion+k", "a0 t3 t4 t5 a1 t6",             "R 0 4",   Pure},
  {"rdindirect", "rdregion+k", "a0 0:32 1:32 0:32 a1 t3",       "R 0 4",   Pure},
  {"wrregion",   "wrregion+k", "a0 a1 t3 t4 t5 a2 t6 p3",       "R 1 5 7", Pure},
  {"wrindirect", "wrregion+k", "a0 a1 0:32 1:32 0:32 a2 t3 p3", "R 1 5 7", Pure},
  {"any all",    "=",          "p0",                            "0",       Pure},

  // Arithmetic
  {"abs", "abs+k", "a0..", "R", Pure},
  {"sat inv log exp sqrt rsqrt sin cos pow ieee_sqrt ieee_div rndd rndu rnde rndz frc dp4 "
   "fbl sfbh ufbh lzd bfrev bfi sbfe", "=", "a0..", "R", Pure},
  {"fmax fmin smax smin umax umin smulh umulh cbit rol ror bf_cvt tf32_cvt fptoui_sat fptosi_sat "
   "uutrunc_sat ustrunc_sat sutrunc_sat sstrunc_sat uushl usshl sushl ssshl "
   "uushl_sat usshl_sat sushl_sat ssshl_sat", "=", "a0..", "R 0", Pure},
  {"uudp4a usdp4a sudp4a ssdp4a uudp4a_sat usdp4a_sat sudp4a_sat ssdp4a_sat",
                               "=", "a0..",                     "R 0 1 2", Pure},
  {"bfn",                      "=", "a0.. t0",                  "R 0",     Pure},
  {"srnd",                     "=", "a0..",                     "R 0 1",   Pure},
  {"lane_id",                  "=", "",                         "",        Pure},
  {"dpas2",                    "=", "a0.. t0 t1 t2 t3 t11 t12", "R 0 1 2", Pure},
  {"dpasw",                    "=", "a0.. t0",                  "R 1 2",   Pure},
  {"dpas_nosrc0 dpasw_nosrc0", "=", "a0.. t0",                  "R 0 1",   Pure},

  // Memory, by address
  {"svm_gather",          "=",             "p1 t3 a0 U",            "R 0 2", Read},
  {"svm_scatter",         "=",             "p2 t3 a0 a1",           "0 2 3", Any},
  {"svm_gather4_scaled",  "=",             "p1 t2 0:16 0:64 a0 U",  "R 0 4", Read},
  {"svm_scatter4_scaled", "=",             "p2 t2 0:16 0:64 a0 a1", "0 4 5", Any},
  {"svm_atomic0",         "svm.atomic+op", "p1 a0 U",               "R 0 1", Any},
  {"svm_atomic1",         "svm.atomic+op", "p2 a0 a1 U",            "R 0 1", Any},
  {"svm_atomic2",         "svm.atomic+op", "p3 a0 a1 a2 U",         "R 0 1", Any},

  // Memory, by surface
  {"oword_ld oword_ld_unaligned",    "=",               "t3 a0..",              "R",     Read},
  {"oword_st",                       "=",               "a0..",                 "2",     Any},
  {"gather_masked_scaled2",          "=",               "t3 t4 a0 a1 a2 p3",    "R 4 5", Read},
  {"gather4_masked_scaled2",         "=",               "t2 t4 a0 a1 a2 p3",    "R 4 5", Read},
  {"scatter_scaled scatter4_scaled", "=",               "p0 t3 t4 a1 a2 a3 a4", "0 5 6", Any},
  {"dword_atomic0",                  "dword.atomic+op", "p0 a1 a2 U",           "R 0",   Any},
  {"dword_atomic1",                  "dword.atomic+op", "p0 a1 a2 a3 U",        "R 0 2", Any},
  {"dword_atomic2",                  "dword.atomic+op", "p0 a1 a2 a3 a4 U",     "R 0",   Any},
  {"media_ld",                       "=",               "t3 a0 t5 t6 a1 a2",    "R",     Read},
  {"media_st",                       "=",               "t3 a0 t5 t6 a1 a2 a3", "6",     Any},

  // The load/store cache
  {"lsc_load_slm lsc_load_stateless",             "=",   "p0 0:8" LSC1 "a1 0:32",          "R 0 10",  Read},
  {"lsc_load_bti",                                "=",   "p0 0:8" LSC1 "a1 a2",            "R 0 10",  Read},
  {"lsc_load_merge_slm lsc_load_merge_stateless", "=",   "p0 0:8" LSC1 "a1 0:32 a2",       "R 0 10",  Read},
  {"lsc_load_merge_bti",                          "=",   "p0 0:8" LSC1 "a1 a2 a3",         "R 0 10",  Read},
  {"lsc_prefetch_stateless",                      "=",   "p0 0:8" LSC1 "a1 0:32",          "0 10",    Any},
  {"lsc_prefetch_bti",                            "=",   "p0 0:8" LSC1 "a1 a2",            "0 10",    Any},
  {"lsc_store_slm lsc_store_stateless",           "=",   "p0 4:8" LSC1 "a1 a2 0:32",       "0 10 11", Any},
  {"lsc_store_bti",                               "=",   "p0 4:8" LSC1 "a1 a2 a3",         "0 10 11", Any},
  {"lsc_xatomic_slm_0 lsc_xatomic_stateless_0",   "=-n", "p0 t1:8" LSC2 "a1 U U 0:32 U",   "R 0 10",  Any},
  {"lsc_xatomic_slm_1 lsc_xatomic_stateless_1",   "=-n", "p0 t1:8" LSC2 "a1 a2 U 0:32 U",  "R 0 10",  Any},
  {"lsc_xatomic_slm_2 lsc_xatomic_stateless_2",   "=-n", "p0 t1:8" LSC2 "a1 a2 a3 0:32 U", "R 0 10",  Any},
  {"lsc_xatomic_bti_0",                           "=-n", "p0 t1:8" LSC2 "a1 U U a2 U",     "R 0 10",  Any},
  {"lsc_xatomic_bti_1",                           "=-n", "p0 t1:8" LSC2 "a1 a2 U a3 U",    "R 0 10",  Any},
  {"lsc_xatomic_bti_2",                           "=-n", "p0 t1:8" LSC2 "a1 a2 a3 a4 U",   "R 0 10",  Any},
  {"lsc_fence",                                   "=",   "p0 t0:8 t1:8 t2:8",              "0",       Any},

  // Two-dimensional blocks
  {"lsc_load2d_stateless",            "=",                              BLOCK_2D,   "R 0 9",  Read},
  {"lsc_prefetch2d_stateless",        "=",                              BLOCK_2D,   "0 9",    Any},
  {"lsc_store2d_stateless",           "=",                              BLOCK_2D,   "0 9 15", Any},
  {"lsc_load2d_descriptor",           "lsc.load.2d.ugm.desc",           DESCRIPTOR, "R 1",    Read},
  {"lsc_load2d_descriptor_transpose", "lsc.load.2d.ugm.desc.transpose", DESCRIPTOR, "R 1",    Read},
  {"lsc_load2d_descriptor_transform", "lsc.load.2d.ugm.desc.vnni",      DESCRIPTOR, "R 1",    Read},
  {"lsc_prefetch_descriptor",         "lsc.prefetch.2d.ugm.desc",       DESCRIPTOR, "1 8",    Any},
  {"lsc_store_descriptor",            "lsc.store.2d.ugm.desc",          DESCRIPTOR, "1 8",    Write},

  // Raw messages and synchronization
  {"raw_send2",                               "=",         "a0 a1 p2 a3..", "R 2 8",    Any},
  {"raw_sends2",                              "=",         "a0 a1 p2 a3..", "R 2 9 10", Any},
  {"raw_send2_noresult",                      "=",         "a0 a1 p2 a3..", "2 7",      Any},
  {"raw_sends2_noresult",                     "=",         "a0 a1 p2 a3..", "2 8 9",    Any},
  {"barrier sbarrier",                        "=",         "a0..",          "",         Convergent},
  {"fence nbarrier nbarrier_arrive slm_init", "=",         "a0..",          "",         Any},
  {"wait",                                    "dummy.mov", "a0..",          "",         Any},

  // Builtins that appear only in objects built with older headers
  {"timestamp",                "=",                 "",                    "R",     Any},
  {"gather4_scaled",           "=",                 "p0 t3 t4 a1 a2 a3 U", "R 0 5", Read},
  {"raw_send_nbarrier_signal", "raw.send.noresult", "a0 p4 a1 a2 a3",      "1 4",   Any},
  {"addc subb",                "=",                 "a1 a2",               "0 0",   Pure},
};
// clang-format on

const BuiltinRow *findBuiltinRow(StringRef name) {
  const BuiltinRow *row =
      find_if(rows, [&](const BuiltinRow &row) { return hasWord(row.names, name); });
  return row == std::end(rows) ? nullptr : row;
}

// Template arguments are read from the demangled name, which looks like `f<float, 16, 4ul, -4,
// true, (short)2, (cache_hint)1>`.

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
