#include "analysis/models/Intrinsics.h"
#include "analysis/Syntax.h"
#include "cuda/Barriers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace warptidy {

template <typename Enum> static constexpr uint8_t as(Enum Detail) {
  return static_cast<uint8_t>(Detail);
}

using I = Intrinsic;
static constexpr Intrinsic Table[] = {
    {"__activemask", I::ActiveMask},
    {"__nvvm_activemask", I::ActiveMask},
    {"__shfl", I::Shuffle, as(ShuffleMode::Index)},
    {"__shfl_up", I::Shuffle, as(ShuffleMode::Up)},
    {"__shfl_down", I::Shuffle, as(ShuffleMode::Down)},
    {"__shfl_xor", I::Shuffle, as(ShuffleMode::Xor)},
    {"__shfl_sync", I::Shuffle, as(ShuffleMode::Index), true},
    {"__shfl_up_sync", I::Shuffle, as(ShuffleMode::Up), true},
    {"__shfl_down_sync", I::Shuffle, as(ShuffleMode::Down), true},
    {"__shfl_xor_sync", I::Shuffle, as(ShuffleMode::Xor), true},
    {"__ballot", I::Vote, as(VoteMode::Ballot)},
    {"__all", I::Vote, as(VoteMode::All)},
    {"__any", I::Vote, as(VoteMode::Any)},
    {"ballot", I::Vote, as(VoteMode::Ballot)},
    {"all", I::Vote, as(VoteMode::All)},
    {"any", I::Vote, as(VoteMode::Any)},
    {"__ballot_sync", I::Vote, as(VoteMode::Ballot), true},
    {"__all_sync", I::Vote, as(VoteMode::All), true},
    {"__any_sync", I::Vote, as(VoteMode::Any), true},
    {"__uni_sync", I::Vote, as(VoteMode::Reduce), true},
    {"__match_any_sync", I::Vote, as(VoteMode::Match), true},
    {"__match_all_sync", I::Vote, as(VoteMode::Reduce), true},
    {"__reduce_add_sync", I::Vote, as(VoteMode::Reduce), true},
    {"__reduce_min_sync", I::Vote, as(VoteMode::Reduce), true},
    {"__reduce_max_sync", I::Vote, as(VoteMode::Reduce), true},
    {"__reduce_and_sync", I::Vote, as(VoteMode::Reduce), true},
    {"__reduce_or_sync", I::Vote, as(VoteMode::Reduce), true},
    {"__reduce_xor_sync", I::Vote, as(VoteMode::Reduce), true},

    // These also stand for their _block and _system forms. A concrete run does
    // not compute those marked as a symbol.
    {"atomicAdd", I::Atomic, as(Op::Sum)},
    {"atomicSub", I::Atomic, as(Op::Symbol)},
    {"atomicInc", I::Atomic, as(Op::Symbol)},
    {"atomicDec", I::Atomic, as(Op::Symbol)},
    {"atomicXor", I::Atomic, as(Op::Xor)},
    {"atomicExch", I::RetriedAtomic, as(Op::Symbol)},
    {"atomicCAS", I::RetriedAtomic, as(Op::Symbol)},
    {"atomicMin", I::RetriedAtomic, as(Op::Min)},
    {"atomicMax", I::RetriedAtomic, as(Op::Max)},
    {"atomicAnd", I::RetriedAtomic, as(Op::And)},
    {"atomicOr", I::RetriedAtomic, as(Op::Or)},

    {"__ldg", I::Load},
    {"__ldca", I::Load},
    {"__ldcg", I::Load},
    {"__ldcs", I::Load},
    {"__ldcv", I::Load},
    {"__ldlu", I::Load},
    {"__stcg", I::Store},
    {"__stcs", I::Store},
    {"__stwb", I::Store},
    {"__stwt", I::Store},
    {"memcpy", I::Copy},
    {"__builtin_memcpy", I::Copy},
    {"memset", I::Fill},
    {"__builtin_memset", I::Fill},

    {"__mul24", I::Arithmetic, as(Op::Mul)},
    {"__umul24", I::Arithmetic, as(Op::Mul)},
    {"min", I::Arithmetic, as(Op::Min)},
    {"umin", I::Arithmetic, as(Op::Min)},
    {"llmin", I::Arithmetic, as(Op::Min)},
    {"ullmin", I::Arithmetic, as(Op::Min)},
    {"max", I::Arithmetic, as(Op::Max)},
    {"umax", I::Arithmetic, as(Op::Max)},
    {"llmax", I::Arithmetic, as(Op::Max)},
    {"ullmax", I::Arithmetic, as(Op::Max)},
    {"abs", I::Absolute},
    {"labs", I::Absolute},
    {"llabs", I::Absolute},
    {"__popc", I::CountBits},
    {"__popcll", I::CountBits},
    {"__clz", I::CountLeadingZeros},
    {"__clzll", I::CountLeadingZeros},
    {"__ffs", I::FindFirstBit},
    {"__ffsll", I::FindFirstBit},

    {"move", I::Identity},
    {"forward", I::Identity},
    {"addressof", I::Identity},
    {"__addressof", I::Identity},
    {"__builtin_addressof", I::Identity},
    {"__builtin_expect", I::Identity},
    {"__builtin_assume_aligned", I::Identity},
    {"__cvta_generic_to_shared", I::Identity},
    {"__cvta_generic_to_global", I::Identity},
    {"__cvta_shared_to_generic", I::Identity},
    {"__nvvm_get_smem_pointer", I::Identity},

    {"__assert_fail", I::Failure},
    {"__assertfail", I::Failure},
    {"__trap", I::Failure},
    {"__builtin_trap", I::Failure},
    {"__builtin_unreachable", I::Failure},
    {"abort", I::Failure},
    {"__builtin_assume", I::Assume},

    {"clock", I::Unpredictable},
    {"clock64", I::Unpredictable},
    {"malloc", I::Unpredictable},
    {"free", I::Nothing},
    {"printf", I::Nothing},
    {"__nanosleep", I::Nothing},
    {"__threadfence", I::Fence},
    {"__threadfence_block", I::Fence, true},
    {"__threadfence_system", I::Fence},
    // It was a barrier in the old emulator alone.
    {"__debugsync", I::Nothing},
};

bool isLibraryCode(const Decl &Declaration) {
  const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
  return (Function && Function->getBuiltinID()) ||
         Declaration.getASTContext().getSourceManager().isInSystemHeader(
             Declaration.getLocation());
}

static bool isPlainVote(const FunctionDecl &Function) {
  return isLibraryCode(Function) &&
         Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         Function.getNumParams() == 1 &&
         Function.getParamDecl(0)->getType()->isIntegerType();
}

static const Intrinsic *rowNamed(StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<Intrinsic> Map;
    for (const Intrinsic &Row : Table)
      Map.try_emplace(Row.Name, Row);
    for (const auto &[Function, Scope, Aligned] : barrierFunctions())
      Map.try_emplace(Function,
                      Scope == BarrierScope::Warp
                          ? Intrinsic{Function, I::MeetWarp, 0, true}
                      : Scope == BarrierScope::Block
                          ? Intrinsic{Function, I::Barrier, Aligned}
                          : Intrinsic{Function, I::PartialBarrier,
                                      Scope == BarrierScope::Cluster});
    return Map;
  }();
  const auto Found = ByName.find(Name);
  return Found == ByName.end() ? nullptr : &Found->second;
}

const Intrinsic *findIntrinsic(const FunctionDecl *Function) {
  if (!Function || !Function->getIdentifier() || isa<CXXMethodDecl>(Function))
    return nullptr;
  StringRef Name = Function->getName();
  if (Name.starts_with("atomic") && !Name.consume_back("_block"))
    Name.consume_back("_system");
  const Intrinsic *Row = rowNamed(Name);
  // Vector libraries have an `any` and an `all` too.
  if (Row && Row->Kind == I::Vote && !Name.starts_with("__") &&
      !isPlainVote(*Function))
    return nullptr;
  if (!Row || !Function->hasBody() || isLibraryCode(*Function))
    return Row;
  // Projects write the atomics that old GPUs lacked under the same names.
  return Row->Kind == I::Atomic || Row->Kind == I::RetriedAtomic ? Row
                                                                 : nullptr;
}

static bool isThreadBlock(const Expr &Group) {
  const RecordDecl *Class = Group.getType()->getAsRecordDecl();
  return Class && isLibraryCode(*Class) && Class->getIdentifier() &&
         Class->getName() == "thread_block";
}

const Expr *groupOfBarrier(const Stmt &S) {
  const FunctionDecl *Callee = calleeOf(S);
  const auto *Call = dyn_cast<CallExpr>(&S);
  if (!Call || !Callee || !isLibraryCode(*Callee) || !Callee->getIdentifier() ||
      Callee->getName() != "sync")
    return nullptr;
  const auto *Member =
      dyn_cast<MemberExpr>(Call->getCallee()->IgnoreImpCasts());
  const Expr *Group = Member                    ? Member->getBase()
                      : Call->getNumArgs() == 1 ? Call->getArg(0)
                                                : nullptr;
  Group = Group ? Group->IgnoreUnlessSpelledInSource() : nullptr;
  return Group && isThreadBlock(*Group) ? Group : nullptr;
}

} // namespace warptidy
