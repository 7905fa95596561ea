#include "analysis/models/AsyncLibraries.h"
#include "analysis/models/Protocols.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace warptidy {
namespace {

StringRef classOf(QualType Type) {
  const RecordDecl *Class = Type->getAsRecordDecl();
  return Class && Class->getIdentifier() ? Class->getName() : "";
}

/// The first that is a plain number.
std::optional<int64_t> numberIn(ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Each : Arguments)
    if (Each.getKind() == TemplateArgument::Integral &&
        !Each.getIntegralType()->isEnumeralType())
      return Each.getAsIntegral().getExtValue();
  return std::nullopt;
}

std::optional<int64_t> numberIn(QualType Type) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type->getAsCXXRecordDecl());
  return Class ? numberIn(Class->getTemplateArgs().asArray()) : std::nullopt;
}

class AsyncCall {
public:
  AsyncCall(Machine &M, Memory &Mem, const CallDescription &Call,
            StringRef Name)
      : M(M), Mem(Mem), Values(M.Values), Call(Call), Name(Name),
        Do(M, Mem, Call.Where), Zero(Values.constant(0)),
        One(Values.constant(1)) {}

  Value primitive() {
    if (Name == "__pipeline_memcpy_async" && has(3))
      Do.copy(Call.Arguments[0], Call.Arguments[1], number(2),
              Completion::Group);
    else if (Name == "__pipeline_commit")
      Do.commit();
    else if (Name == "__pipeline_wait_prior" && has(1))
      Do.waitForGroups(number(0));
    else if (Name == "__pipeline_arrive_on" && has(1))
      Do.arriveAfterCopies(Call.Arguments[0], Zero);
    else if (Name.consume_front("__mbarrier_") && has(1))
      return onBarrier(Call.Arguments[0], 1);
    else
      return nullptr;
    return Zero;
  }

  Value ofGroups(StringRef Class) {
    if (Class == "cluster_group")
      return onCluster();
    if (Call.This || !has(1))
      return nullptr;
    if (Name == "memcpy_async" && has(4)) {
      const bool InElements = has(5);
      const Value Bytes =
          InElements
              ? Values.scale(Values.apply(Op::Min, Int64, number(2), number(4)),
                             M.Layout.sizeOf(typeOf(1)->getPointeeType()))
              : number(3);
      copyTogether(0, Call.Arguments[1], Call.Arguments[2 + InElements], Bytes,
                   nullptr);
      Do.commit();
    } else if (Name == "wait" || Name == "wait_prior") {
      Do.waitForGroups(Values.constant(templateNumber()));
      sync(0);
    } else {
      return nullptr;
    }
    return Zero;
  }

  Value ofLibcudacxx(StringRef Class) {
    if (Class.contains("barrier"))
      return onBarrier(Call.This, 0);
    if (Class == "pipeline" && Call.This)
      return onPipeline(Call.This);
    if (Class == "pipeline_shared_state")
      return Zero;
    if (Call.This)
      return nullptr;
    if (Name == "make_pipeline" && Call.Result)
      return makePipeline();
    if ((Name == "memcpy_async" || Name == "memcpy_async_tx") && has(4))
      return copy();
    if (Name == "pipeline_consumer_wait_prior" && has(1))
      return onPipeline(Call.Arguments[0]);
    if (Name == "pipeline_producer_commit" && has(2)) {
      Do.arriveAfterCopies(Call.Arguments[1], Zero);
      return Zero;
    }
    if (Name == "barrier_native_handle" && has(1))
      return Call.Arguments[0];
    if ((Name == "init" || Name.consume_front("barrier_")) && has(2))
      return onBarrier(Call.Arguments[0], 1);
    return nullptr;
  }

  Value leaveOut() {
    Do.leaveOut("'" + Call.Callee->getNameAsString() + "'");
    for (const auto [Written, Passed] : zip(Call.Written, Call.Arguments))
      if (Written->getType()->isPointerType() &&
          !Written->getType()->getPointeeType().isConstQualified())
        Mem.clobber(Passed, M.unknown(QualType()));
    return Call.Result ? Call.Result : M.unknown(Call.Where->getType());
  }

private:
  /// What a `cuda::pipeline` holds here. State is 0 for that of one thread.
  enum Field : uint8_t { State, Stages, Head, Tail };

  bool has(size_t Count) const {
    return std::min(Call.Arguments.size(), Call.Written.size()) >= Count;
  }
  QualType typeOf(unsigned Index) const {
    return Call.Written[Index]->getType();
  }
  /// An `aligned_size_t` begins with its number.
  Value number(unsigned Index) {
    const bool IsClass = Types::isAggregate(typeOf(Index));
    return IsClass || Call.Written[Index]->isGLValue()
               ? Mem.load(Call.Arguments[Index],
                          IsClass ? M.AST.getSizeType() : typeOf(Index),
                          Call.Where)
               : Call.Arguments[Index];
  }
  int64_t templateNumber() const {
    const TemplateArgumentList *Given =
        Call.Callee->getTemplateSpecializationArgs();
    return Given ? numberIn(Given->asArray()).value_or(0) : 0;
  }

  std::optional<int64_t> sizeOfGroup(unsigned Index) const {
    const StringRef Class = classOf(typeOf(Index));
    if (Class == "thread_block")
      return Values.threads();
    return Class == "thread_block_tile" ? numberIn(typeOf(Index))
                                        : std::nullopt;
  }

  void sync(unsigned Group) {
    const bool IsBlock = classOf(typeOf(Group)) == "thread_block";
    if (!IsBlock && sizeOfGroup(Group).value_or(WarpSize + 1) <= WarpSize)
      M.warpBarrier(Call.Where, Values.constant(FullWarp));
    else
      M.blockBarrier(Call.Where, IsBlock);
  }

  void copyAlone(Value To, Value From, Value Bytes, Value Barrier) {
    Do.copy(To, From, Bytes, Barrier ? Completion::Barrier : Completion::Group);
    if (Barrier)
      Do.deliver(Barrier, Name == "memcpy_async_tx" ? Bytes : Zero);
  }

  /// Which thread copies which bytes is not specified. Here each has one run.
  void copyTogether(unsigned Group, Value To, Value From, Value Bytes,
                    Value Barrier) {
    const std::optional<int64_t> Size = sizeOfGroup(Group);
    if (!Size || *Size <= 0) {
      leaveOut();
      return;
    }
    M.Trace.ReadsThreadIndex[0] = true;
    const int64_t Run =
        Bytes->isConstant() ? std::max<int64_t>(Bytes->Offset / *Size, 1) : 1;
    if (!Bytes->is(Run * *Size))
      Mem.clobber(To, M.unknown(QualType()));
    const Value Offset =
        Values.scale(Values.apply(Op::Rem, Int64, Values.threadNumber(),
                                  Values.constant(*Size)),
                     Run);
    M.onlyIf(Values.apply(Op::Less, Int64, Offset, Bytes), Call.Where, [&] {
      copyAlone(Values.add(To, Offset), Values.add(From, Offset),
                Values.constant(Run), Barrier);
    });
  }

  Value copy() {
    const unsigned To = has(5);
    if (!typeOf(To)->isPointerType() || !typeOf(To + 1)->isPointerType())
      return leaveOut();
    const Value Barrier = classOf(typeOf(To + 3)).contains("barrier")
                              ? Call.Arguments[To + 3]
                              : nullptr;
    if (Barrier && isPrivate(Barrier))
      return leaveOut();
    if (To)
      copyTogether(0, Call.Arguments[1], Call.Arguments[2], number(3), Barrier);
    else
      copyAlone(Call.Arguments[0], Call.Arguments[1], number(2), Barrier);
    return Zero;
  }

  /// Each thread has its own at that address.
  static bool isPrivate(Value Address) {
    return any_of(termsOf(Address), [](const Term &Each) {
      return Each.Part->Pointee && Each.Part->Pointee->Where == Space::Local;
    });
  }

  /// The operands follow from the argument \p First on.
  Value onBarrier(Value Barrier, unsigned First) {
    const bool Constructs = isa<CXXConstructorDecl>(Call.Callee);
    const bool HasOperand = has(First + 1);
    if (Name == "inval" || Name == "max" ||
        isa<CXXDestructorDecl>(Call.Callee) || (Constructs && !HasOperand))
      return Zero;
    if (!Barrier || isPrivate(Barrier))
      return leaveOut();
    if ((Constructs || Name == "init") && HasOperand) {
      Do.init(Barrier, number(First));
    } else if (Name == "arrive" || Name == "arrive_and_wait") {
      Do.arrive(Barrier, HasOperand ? number(First) : One);
      if (Name != "arrive")
        Do.wait(Barrier, nullptr);
    } else if (Name == "arrive_tx" && has(First + 2)) {
      Do.arrive(Barrier, number(First), number(First + 1));
    } else if (Name == "expect_tx" && HasOperand) {
      Do.arrive(Barrier, Zero, number(First));
    } else if (Name.contains("wait") && HasOperand) {
      Do.wait(Barrier, Name.contains("parity") ? number(First) : nullptr,
              Name.contains("test"));
    } else {
      return leaveOut();
    }
    return Call.Result ? Call.Result : One;
  }

  Value fieldOf(Value Pipeline, Field Which) {
    return Values.add(Pipeline, Values.constant(int64_t(Which) * 8));
  }
  Value get(Value Pipeline, Field Which) {
    return Mem.load(fieldOf(Pipeline, Which), M.AST.LongTy, Call.Where);
  }
  void set(Value Pipeline, Field Which, Value Content) {
    Mem.store(fieldOf(Pipeline, Which), M.AST.LongTy, Content, Call.Where);
  }
  /// Each stage has two mbarriers.
  Value barrierOf(Value Shared, Value Stage, bool Consumed) {
    return Values.add(Values.add(Shared, Values.scale(Stage, 16)),
                      Values.constant(Consumed ? 8 : 0));
  }

  /// Null if it is not known.
  Value countProducers(int64_t Size) {
    if (!has(3))
      return Values.constant(Size);
    const EnumDecl *Roles = typeOf(2)->getAsEnumDecl();
    const Value Given = number(2);
    if (!Roles)
      return Given;
    if (!Given->isConcrete())
      return nullptr;
    // The first role is the producer's.
    int64_t Count = 0;
    for (unsigned Thread = 0;
         Thread < std::min<int64_t>(Size, Values.threads()); ++Thread)
      Count += Given->at(Thread) == 0;
    return Values.constant(Count);
  }

  Value makePipeline() {
    for (const Field Which : {State, Head, Tail})
      set(Call.Result, Which, Zero);
    if (!has(2))
      return Call.Result;
    const std::optional<int64_t> Size = sizeOfGroup(0);
    const std::optional<int64_t> Count = numberIn(typeOf(1)->getPointeeType());
    const Value Producers = Size ? countProducers(*Size) : nullptr;
    set(Call.Result, State, Call.Arguments[1]);
    set(Call.Result, Stages, Values.constant(Count.value_or(1)));
    if (Size && Count && Producers) {
      const Value All = Values.constant(*Size);
      const Value Rank =
          Values.apply(Op::Rem, Int64, Values.threadNumber(), All);
      M.onlyIf(Values.isZero(Rank), Call.Where, [&] {
        for (int64_t Stage = 0; Stage < *Count; ++Stage)
          for (const bool Consumed : {false, true})
            Do.init(
                barrierOf(Call.Arguments[1], Values.constant(Stage), Consumed),
                Consumed && has(3) ? Values.subtract(All, Producers)
                                   : Producers);
      });
    } else {
      Do.leaveOut("this group's pipeline");
    }
    sync(0);
    return Call.Result;
  }

  Value onPipeline(Value Pipeline) {
    const bool Produces = Name.starts_with("producer");
    if (!Produces && !Name.contains("consumer"))
      return isa<CXXConstructorDecl>(Call.Callee) ? leaveOut() : Zero;
    const Field End = Produces ? Head : Tail;
    const Value Turn = get(Pipeline, End), Shared = get(Pipeline, State);
    // A thread's own pipeline moves on at the wait, and needs no release.
    const bool Advances =
        Name.ends_with("commit") ||
        (Shared->is(0) ? Name.contains("wait") : Name.ends_with("release"));
    if (Advances)
      set(Pipeline, End, Values.add(Turn, One));
    if (Shared->is(0)) {
      if (Name.ends_with("commit")) {
        Do.commit();
      } else if (Name.ends_with("wait_prior")) {
        const Value Pending = Values.constant(templateNumber());
        Do.waitForGroups(Pending);
        set(Pipeline, Tail, Values.subtract(get(Pipeline, Head), Pending));
      } else if (Name.contains("wait")) {
        Do.waitForGroups(
            Values.subtract(get(Pipeline, Head), Values.add(Turn, One)));
      }
      return One;
    }
    const Value Count = get(Pipeline, Stages);
    const Value Barrier =
        barrierOf(Shared, Values.apply(Op::Rem, Int64, Turn, Count),
                  Produces != Advances);
    const Value Round = Values.apply(Op::Div, Int64, Turn, Count);
    if (!Advances)
      Do.wait(Barrier, Produces ? Values.add(Round, One) : Round);
    else if (Produces)
      Do.arriveAfterCopies(Barrier, One);
    else
      Do.arrive(Barrier, One);
    return One;
  }

  Value onCluster() {
    if (Name == "sync" || Name == "barrier_wait")
      M.clusterBarrier(Call.Where);
    else if (Name == "map_shared_rank" && has(2))
      return mapToRank(M, Mem, Call.Arguments[0], number(1));
    else if (Name == "block_rank")
      return clusterRegister(Values, "cluster_ctarank");
    else if (Name == "num_blocks")
      return clusterRegister(Values, "cluster_nctarank");
    else if (Name != "barrier_arrive")
      return nullptr;
    return Call.Result ? Call.Result : Zero;
  }

  Machine &M;
  Memory &Mem;
  Algebra &Values;
  const CallDescription &Call;
  StringRef Name;
  Protocols Do;
  Value Zero, One;
};

} // namespace

Value callAsyncLibrary(Machine &M, Memory &Mem, const CallDescription &Call,
                       const LibraryName &Name) {
  AsyncCall Modelled(M, Mem, Call, Name.Function);
  // What libcu++ calls in place of an instruction that the target lacks.
  if (Name.Function.contains("_is_not_supported_"))
    return Modelled.leaveOut();
  if (Name.Namespace == "cooperative_groups")
    return Modelled.ofGroups(Name.Class);
  if (Name.Namespace == "cuda")
    return Modelled.ofLibcudacxx(Name.Class);
  return Name.Namespace.empty() ? Modelled.primitive() : nullptr;
}

} // namespace warptidy
