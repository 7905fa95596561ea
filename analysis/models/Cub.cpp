// CUB's block and warp collectives, by the order that they promise and no more.
//
// A collective that uses storage writes it, waits for its threads, and reads
// it. Reuse without a barrier is then a race like any other.

#include "analysis/models/DeviceModel.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace warptidy {
namespace {

/// The template arguments of a collective's class.
class Collective {
public:
  explicit Collective(const FunctionDecl &Member)
      : Class(dyn_cast<ClassTemplateSpecializationDecl>(Member.getParent())) {}

  /// The first whose parameter's name holds \p Word, in any case.
  std::optional<int64_t> number(StringRef Word) const {
    if (!Class)
      return std::nullopt;
    for (const auto [Parameter, Given] :
         zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
             Class->getTemplateArgs().asArray()))
      if (Given.getKind() == TemplateArgument::Integral &&
          Parameter->getName().contains_insensitive(Word))
        return Given.getAsIntegral().getExtValue();
    return std::nullopt;
  }

  /// Such as BLOCK_LOAD_DIRECT; empty if it has none.
  StringRef algorithm() const {
    if (!Class)
      return "";
    for (const TemplateArgument &Given : Class->getTemplateArgs().asArray())
      if (Given.getKind() == TemplateArgument::Integral)
        if (const EnumDecl *Choices = Given.getIntegralType()->getAsEnumDecl())
          for (const EnumConstantDecl *Each : Choices->enumerators())
            if (llvm::APSInt::isSameValue(Each->getInitVal(),
                                          Given.getAsIntegral()))
              return Each->getName();
    return "";
  }

private:
  const ClassTemplateSpecializationDecl *Class;
};

enum class Exchange { None, InWarps, InBlock };

/// Which threads hand each other data through the storage.
Exchange exchangeOf(StringRef Class, StringRef Method, const Collective &Of) {
  const StringRef Algorithm = Of.algorithm();
  // These are made of shuffles, which order no memory.
  if (Class == "WarpReduce" || Class == "WarpScan" ||
      Algorithm.ends_with("_SHUFFLE"))
    return Exchange::None;
  if (Class.ends_with("Load") || Class.ends_with("Store")) {
    if (!Algorithm.contains("TRANSPOSE"))
      return Exchange::None;
    if (Algorithm.ends_with("_WARP_TRANSPOSE"))
      return Exchange::InWarps;
  }
  if (Class == "BlockExchange" && Method.contains("WarpStriped") &&
      !Of.number("slicing").value_or(0))
    return Exchange::InWarps;
  return Class.starts_with("Warp") ? Exchange::InWarps : Exchange::InBlock;
}

} // namespace

/// False if the method also needs the storage, as a sort does.
bool DeviceModel::callCubHistogram(const CallDescription &Call,
                                   StringRef Method) {
  const Collective Of(*Call.Callee);
  const std::optional<int64_t> Bins = Of.number("bins");
  if (!Bins || Call.Arguments.empty() ||
      !Call.Written.back()->getType()->isPointerType())
    return false;
  const unsigned Size =
      M.Layout.sizeOf(Call.Written.back()->getType()->getPointeeType());
  const auto Bin = [&](Value Index) {
    return Values.add(Call.Arguments.back(), Values.scale(Index, Size));
  };
  const Value Thread = Values.threadNumber();
  if (Method == "InitHistogram")
    M.onlyIf(Values.apply(Op::Less, Int64, Thread, Values.constant(*Bins)),
             Call.Where, [&] {
               Mem.touch(Bin(Thread), Size, MemoryAccess::Write, Call.Where);
             });
  else if (Method == "Composite" && Of.algorithm().ends_with("_ATOMIC"))
    Mem.touch(Bin(Values.symbol(
                  {origin::Input, Values.freshTag(), Thread, {0, *Bins - 1}})),
              Size, MemoryAccess::Atomic, Call.Where);
  else
    return false;
  return true;
}

void DeviceModel::exchangeThrough(Value Storage, const CallDescription &Call,
                                  StringRef Class, StringRef Method) {
  const Collective Of(*Call.Callee);
  const Exchange Among = exchangeOf(Class, Method, Of);
  if (Among == Exchange::None)
    return;
  const bool InBlock = Among == Exchange::InBlock;
  if (Storage->is(0) || (InBlock && Values.threads() <= WarpSize))
    return M.assumeBarrier(Call.Where, InBlock);
  // The last thread of each group stands for all who write.
  const int64_t Group = std::max<int64_t>(
      InBlock ? Values.threads() : Of.number("logical").value_or(WarpSize), 1);
  const Value Rank = Values.apply(Op::Rem, Int64, Values.threadNumber(),
                                  Values.constant(Group));
  // A block's collective gives each warp a part; a warp's takes all it is
  // given.
  const Value Part = !InBlock && Class.starts_with("Block")
                         ? Values.add(Storage, M.warp())
                         : Storage;
  M.onlyIf(Values.apply(Op::Equal, Int64, Rank, Values.constant(Group - 1)),
           Call.Where,
           [&] { Mem.touch(Part, 1, MemoryAccess::Write, Call.Where); });
  if (InBlock)
    M.blockBarrier(Call.Where, true);
  else
    M.warpBarrier(Call.Where, Values.constant(FullWarp));
  Mem.touch(Part, 1, MemoryAccess::Read, Call.Where);
}

Value DeviceModel::callCub(const CallDescription &Call, StringRef Class) {
  const QualType Pointer = M.AST.VoidPtrTy;
  M.Trace.ReadsThreadIndex[0] = true;
  M.Trace.Open.insert(Undecided::UntracedAccess);
  if (isa<CXXConstructorDecl>(Call.Callee)) {
    const bool HasStorage =
        !Call.Written.empty() && Call.Written[0]->isGLValue();
    // Some algorithms take storage that they never use.
    const Value Storage =
        Call.Written.empty() ? Mem.privateStorage(*Call.Callee)
        : HasStorage && M.Layout.sizeOf(Call.Written[0]->getType()) > 1
            ? Call.Arguments[0]
            : Values.constant(0);
    Mem.store(Call.This, Pointer, Storage, Call.Where);
    return Call.This;
  }
  const StringRef Method =
      Call.Callee->getIdentifier() ? Call.Callee->getName() : "";
  if (Class != "BlockHistogram" || !callCubHistogram(Call, Method))
    exchangeThrough(Mem.load(Call.This, Pointer, Call.Where), Call, Class,
                    Method);
  CallDescription Outputs = Call;
  Outputs.This = nullptr;
  const Value Result = forgetOutputs(Outputs, origin::Exchanged, true);
  if (!Class.ends_with("Reduce"))
    return Result;
  // Only the first thread gets the result. The others hold anything.
  const Value Any =
      Values.symbol({origin::Input, Values.freshTag(), Values.threadNumber(),
                     M.Layout.range(Call.Where->getType())});
  if (!Call.Result)
    return Any;
  Mem.clobber(Call.Result, Any);
  return Call.Result;
}

} // namespace warptidy
