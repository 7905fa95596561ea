// Gives a body to everything that device code calls but does not define.
// Teaching the emulator a function is one row in one of these tables, or in
// cuda/Nvvm.cpp.

#include "cuda/Nvvm.h"
#include "emulator/retarget/Ptx.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace warptidy::emulator {
namespace {

// clang-format off
constexpr NameRule Libdevice[] = {
  {"(min|max)", R"(\1.s32 $0, $1, $2)"},
  {"u(min|max)", R"(\1.u32 $0, $1, $2)"},
  {"ll(min|max)", R"(\1.s64 $0, $1, $2)"},
  {"ull(min|max)", R"(\1.u64 $0, $1, $2)"},
  {"abs", "abs.s32 $0, $1"},
  {"llabs", "abs.s64 $0, $1"},
  {"(brev|clz|popc)", R"(\1.b32 $0, $1)"},
  {"(brev|clz|popc)ll", R"(\1.b64 $0, $1)"},
  {"ffs", "neg.s32 $0, $1; and.b32 $0, $0, $1; bfind.u32 $0, $0; add.s32 $0, $0, 1"},
  {"ffsll", "neg.s64 $0, $1; and.b64 $0, $0, $1; bfind.u64 $0, $0; add.s32 $0, $0, 1"},
  {"byte_perm", "and.b32 $3, $3, 0x7777; prmt.b32 $0, $1, $2, $3"},
  {"mul24", "mul24.lo.s32 $0, $1, $2"},
  {"umul24", "mul24.lo.u32 $0, $1, $2"},
  {"mulhi", "mul.hi.s32 $0, $1, $2"},
  {"umulhi", "mul.hi.u32 $0, $1, $2"},
  {"mul64hi", "mul.hi.s64 $0, $1, $2"},
  {"umul64hi", "mul.hi.u64 $0, $1, $2"},
  {"sad", "sad.s32 $0, $1, $2, $3"},
  {"usad", "sad.u32 $0, $1, $2, $3"},
  {"hadd", "cvt.s64.s32 $1, $1; cvt.s64.s32 $2, $2; add.s64 $0, $1, $2; shr.s64 $0, $0, 1"},
  {"rhadd", "cvt.s64.s32 $1, $1; cvt.s64.s32 $2, $2; add.s64 $0, $1, $2; add.s64 $0, $0, 1; shr.s64 $0, $0, 1"},
  {"uhadd", "add.s64 $0, $1, $2; shr.s64 $0, $0, 1"},
  {"urhadd", "add.s64 $0, $1, $2; add.s64 $0, $0, 1; shr.s64 $0, $0, 1"},
  {"(.*_as_.*|double2loint)", "mov.b64 $0, $1"},
  {"double2hiint", "shr.b64 $0, $1, 32"},
  {"hiloint2double", "mov.b64 $0, {$2, $1}"},
  {"f(add|sub|mul|div)_(r.)", R"(\1.\2.f32 $0, $1, $2)"},
  {"d(add|sub|mul|div)_(r.)", R"(\1.\2.f64 $0, $1, $2)"},
  {"f(rcp|sqrt)_(r.)", R"(\1.\2.f32 $0, $1)"},
  {"d(rcp|sqrt)_(r.)", R"(\1.\2.f64 $0, $1)"},
  {"fmaf(_ieee)?_(r.)", R"(fma.\2.f32 $0, $1, $2, $3)"},
  {"fma_(r.)", R"(fma.\1.f64 $0, $1, $2, $3)"},
  {"frsqrt_rn", "cvt.f64.f32 $0, $1; rsqrt.f64 $0, $0; cvt.rn.f32.f64 $0, $0"},
  {"rcp64h", "and.b64 $1, $1, 0xffffffff00000000; rcp.f64 $0, $1; and.b64 $0, $0, 0xffffffff00000000"},
  {"fast_fdividef", "div.f32 $0, $1, $2"},
  {"f(min|max)f", R"(\1.f32 $0, $1, $2)"},
  {"f(min|max)", R"(\1.f64 $0, $1, $2)"},
  {"saturatef", "cvt.sat.f32.f32 $0, $1"},
  {"llrintf", "cvt.rni.s64.f32 $0, $1"},
  {"llrint", "cvt.rni.s64.f64 $0, $1"},
  {"isnanf", "setp.nan.f32 $0, $1, $1"},
  {"isnand", "setp.nan.f64 $0, $1, $1"},
  {"isinff", "abs.f32 $1, $1; setp.eq.f32 $0, $1, 0f7f800000"},
  {"isinfd", "abs.f64 $1, $1; setp.eq.f64 $0, $1, 0f7f800000"},
  {"finitef", "abs.f32 $1, $1; setp.lt.f32 $0, $1, 0f7f800000"},
  {"isfinited", "abs.f64 $1, $1; setp.lt.f64 $0, $1, 0f7f800000"},
  {"signbitf", "shr.u32 $0, $1, 31"},
  {"signbitd", "shr.u64 $0, $1, 63"},
};

/// Functions of the host's math library, and of the runtime.
constexpr NameRule Natives[] = {
  {"__nv_(fast_)?((a?(sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|floor|fma|fmod|frexp|"
   "hypot|ilogb|[jy][01n]|ldexp|[lt]gamma|llround|log(2|10|1p|b)?|modf|nan|nearbyint|nextafter|pow|remainder|"
   "remquo|rint|round|scalbn|sincos|sqrt|trunc)f?)", R"(\2)"},
  {"__nv_((rsqrt|rcbrt|(sin|cos|sincos)pi|erfc?inv|erfcx|normcdf(inv)?|powi|cyl_bessel_i[01]|rhypot|r?norm([34]d)?)f?)",
   R"(__warptidy_\1)"},
};

constexpr NameRule Hooks[] = {
  {"vprintf", "printf"},
  {"(malloc|free)", R"(\1)"},
  {"__assertfail", "assert"},
  {"llvm.trap", "trap"},
  {"__warptidy_pause", "pause_lane"},
  {"__warptidy_sync_(grid|tile)", R"(\1_barrier)"},
};
// clang-format on

/// For names such as float2int_rn.
std::string conversionNamed(StringRef Name) {
  static const StringMap<StringRef> Types = {
      {"float", "f32"}, {"double", "f64"}, {"half", "f16"}, {"int", "s32"},
      {"uint", "u32"},  {"ll", "s64"},     {"ull", "u64"}};
  const auto [Pair, Mode] = Name.split('_');
  const StringRef From = Types.lookup(Pair.split('2').first);
  const StringRef To = Types.lookup(Pair.split('2').second);
  if (From.empty() || To.empty())
    return "";
  return ("cvt." + (Mode.empty() ? "rn" : Mode) + (To[0] == 'f' ? "." : "i.") +
          To + "." + From + " $0, $1")
      .str();
}

std::string ptxFor(StringRef Name) {
  if (!Name.consume_front("__nv_"))
    return ptxOfIntrinsic(Name);
  // Libdevice rounds down and up; PTX rounds to minus and plus infinity.
  std::string Spelt = Name.str();
  if (Name.ends_with("_rd") || Name.ends_with("_ru"))
    Spelt.back() = Name.back() == 'd' ? 'm' : 'p';
  const std::string Text = applyRules(Libdevice, Spelt);
  return Text.empty() ? conversionNamed(Spelt) : Text;
}

Function *emptyFunction(Module &IR, FunctionType *Signature) {
  return Function::Create(Signature, GlobalValue::InternalLinkage, "builtin",
                          IR);
}

void forward(Function &F, StringRef Hook, StringRef Native) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  const SmallVector<Value *> Arguments(make_pointer_range(F.args()));
  Type *Result = F.getReturnType();
  CallInst *Call = Hook.empty() ? callExternal(B, Native, Result, Arguments)
                                : callHook(B, Hook, Result, Arguments);
  // There is no errno on the device, and without it LLVM inlines the simplest.
  if (Hook.empty() && none_of(Arguments, [](const Value *Each) {
        return Each->getType()->isPointerTy();
      }))
    Call->setDoesNotAccessMemory();
  B.Insert(
      ReturnInst::Create(F.getContext(), Result->isVoidTy() ? nullptr : Call));
}

/// The runtime does not tell constant memory from global, but the module does.
void defineIsConstant(Function &F) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  Value *Address = B.CreatePtrToInt(F.getArg(0), B.getInt64Ty());
  Value *Found = B.getFalse();
  for (GlobalVariable &Each : F.getParent()->globals()) {
    if (Each.getAddressSpace() != ConstantSpace)
      continue;
    Value *Offset = B.CreateSub(
        Address, B.CreatePtrToInt(B.CreateAddrSpaceCast(&Each, B.getPtrTy()),
                                  B.getInt64Ty()));
    const uint64_t Size =
        F.getDataLayout().getTypeAllocSize(Each.getValueType());
    Found = B.CreateOr(B.CreateICmpULT(Offset, B.getInt64(Size)), Found);
  }
  B.CreateRet(Found);
}

void define(Function &Declared, bool Relocatable) {
  const StringRef Name = Declared.getName();
  const std::string Hook = applyRules(Hooks, Name);
  const bool IsNvvm = Name.starts_with("llvm.nvvm.");
  if (Declared.isIntrinsic() && !IsNvvm && Hook.empty())
    return;
  const std::string Ptx = Name.starts_with("llvm.nvvm.wmma.")
                              ? ptxOfWmma(Declared)
                              : ptxFor(Name),
                    Native = applyRules(Natives, Name);
  if (Relocatable && Hook.empty() && !IsNvvm && !Name.starts_with("__nv_") &&
      !Name.starts_with("cuda") && !Name.starts_with("__cuda"))
    return Declared.setName("code." + Name);
  Function *F =
      emptyFunction(*Declared.getParent(), Declared.getFunctionType());
  if (Name == "llvm.nvvm.isspacep.const")
    defineIsConstant(*F);
  else if (!Ptx.empty())
    PtxTranslator::translate(*F, Ptx);
  else if (!Hook.empty() || !Native.empty())
    forward(*F, Hook, Native);
  else
    PtxTranslator::refuse(*F, "a call of '" + demangle(Name) +
                                  "', which has no definition in device code");
  Declared.replaceAllUsesWith(F);
  Declared.eraseFromParent();
}

Function *translate(const InlineAsm &Assembly, Module &IR) {
  Function *F = emptyFunction(IR, Assembly.getFunctionType());
  SmallVector<int> Ties;
  for (const InlineAsm::ConstraintInfo &Each : Assembly.ParseConstraints()) {
    if (Each.isIndirect) {
      PtxTranslator::refuse(*F, "inline PTX with a memory operand");
      return F;
    }
    if (int Tie = 0; Each.Type == InlineAsm::isInput)
      Ties.push_back(to_integer(Each.Codes[0], Tie) ? Tie : -1);
  }
  PtxTranslator::translate(*F, Assembly.getAsmString(), Ties);
  return F;
}

} // namespace

void defineFromPtx(Function &Declared) {
  const std::string Ptx = ptxFor(Declared.getName());
  if (!Ptx.empty())
    PtxTranslator::translate(Declared, Ptx);
}

void lowerBuiltins(DeviceModule &Code) {
  SmallVector<Function *> Declared, Defined;
  for (Function &F : Code.IR)
    if (!F.isDeclaration())
      Defined.push_back(&F);
    else if (F.getName() != "__warptidy_shift")
      Declared.push_back(&F);
  // A device function may have the name of one in the host's math library.
  for (Function *F : Defined)
    F->setName("code." + F->getName());
  for (Function *F : Declared)
    define(*F, Code.Chosen.Relocatable);

  DenseMap<const InlineAsm *, Function *> Translated;
  for (Function *F : Defined)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm()) {
        const auto *Assembly = cast<InlineAsm>(Call->getCalledOperand());
        Function *&Body = Translated[Assembly];
        if (!Body)
          Body = translate(*Assembly, Code.IR);
        Call->setAttributes({});
        Call->setCalledFunction(Body);
      }
}

} // namespace warptidy::emulator
