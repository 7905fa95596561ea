// Calls: into the kernel, into functions with a body, and into the models.

#include "analysis/Syntax.h"
#include "analysis/execution/Execute.h"
#include "analysis/execution/Executor.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warptidy {

static constexpr unsigned MaxCallDepth = 48;
/// Levels of a recursion that are followed.
static constexpr unsigned MaxRecursion = 3;

std::unique_ptr<KernelTrace> execute(const FunctionDecl &Root,
                                     const Launch &Start,
                                     ArrayRef<ParseError> Errors) {
  auto Trace = std::make_unique<KernelTrace>(Root, Start);
  Executor(*Trace, Errors).runRoot();
  assert(Trace->isWellFormed());
  return Trace;
}

Executor::Executor(KernelTrace &Trace, ArrayRef<ParseError> Errors)
    : M(Trace.Root.getASTContext(), Trace), Values(Trace.Values), Mem(M),
      Device(M, Mem), Errors(Errors), Steps(Trace.Steps) {}

void Executor::runRoot() {
  const FunctionDecl &Root = M.Trace.Root;
  const Launch &Start = M.Trace.Start;
  Frame Outermost;
  Outermost.Function = &Root;
  Top = &Outermost;
  M.Stack = &M.Trace.Calls.emplace_back(CallSite{&Root, nullptr, nullptr});

  const auto Input = [&](Interval Bounds) {
    return Values.symbol({origin::Parameter, Values.freshTag(), {}, Bounds});
  };
  const auto InputObject = [&] {
    const Value Address = Mem.localAddress(Slots++);
    Mem.clobber(Address, Input({}));
    return Address;
  };
  SmallVector<Value> Arguments;
  for (const auto [Index, Parameter] : enumerate(Root.parameters())) {
    const QualType Type = Parameter->getType();
    const Argument Passed =
        Index < Start.Arguments.size() ? Start.Arguments[Index] : Argument();
    if (Type->isPointerType() && Passed.SameBuffer) {
      const Value Buffer = Arguments[*Passed.SameBuffer];
      Arguments.push_back(offset(Buffer, Passed.Offset));
      if (Buffer->Pointee)
        Buffer->Pointee->Parts.emplace_back(Passed.Offset, Parameter);
    } else if (Type->isPointerType())
      Arguments.push_back(Mem.pointerParameter(*Parameter));
    else if (Type->isReferenceType() || Types::isAggregate(Type))
      Arguments.push_back(InputObject());
    else if (Passed.BlockAxis)
      Arguments.push_back(Device.blockExtent(*Passed.BlockAxis));
    else if (Passed.Constant)
      Arguments.push_back(Values.convert(Values.constant(*Passed.Constant),
                                         M.Layout.intType(Type)));
    else if (const Value Number = Mem.setting(Type, Index))
      Arguments.push_back(Number);
    else
      Arguments.push_back(Input(M.Layout.range(Type)));
    if (Type->isIntegralOrEnumerationType() &&
        !Arguments.back()->isConcrete()) {
      M.Trace.Names[Arguments.back()] = Parameter->getName();
      M.Trace.Parameters[Arguments.back()] = Index;
    }
  }
  for (const Formula &Fact : Start.Facts)
    // One that is false outright would rule out every witness.
    if (const Value Truth = Device.evaluate(Fact, Arguments);
        Truth && !Truth->isConcrete())
      M.Trace.Facts.push_back(Values.truth(Truth));
  if (!Start.SharedBytes.empty())
    M.Trace.DynamicBytes = Device.evaluate(Start.SharedBytes, Arguments);
  Outermost.This = InputObject();
  runBody(Outermost, Arguments);
}

void Executor::runBody(Frame &Callee, ArrayRef<Value> Arguments) {
  const FunctionDecl &Function = *Callee.Function;
  if (!Callee.Result)
    Callee.Result = allocate(&Function);
  for (const auto [Parameter, Passed] : zip(Function.parameters(), Arguments)) {
    const QualType Type = Parameter->getType();
    if (Type->isReferenceType() || Types::isAggregate(Type))
      Callee.Places[Parameter] = Passed;
    else
      Mem.store(allocate(Parameter), Type, Passed, nullptr);
  }

  const Stmt *Body = Function.getBody();
  const SourceManager &Sources = M.AST.getSourceManager();
  const bool IsFlawless = Errors.empty() || Flawless.contains(&Function);
  for (const ParseError &Error : IsFlawless ? ArrayRef<ParseError>() : Errors)
    if (!isLibraryCode(Function) &&
        liesIn(Error.Loc, Function.getSourceRange(), Sources)) {
      const NullStmt At(Error.Loc);
      M.noteUnmodelled(&At, Error.Message);
      Callee.Errors.push_back(&Error);
    }
  if (!IsFlawless && Callee.Errors.empty())
    Flawless.insert(&Function);

  const Scope Within = scope();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    initializeMembers(*Constructor);
  run(Body);
  for (Jump &Stray : llvm::drop_begin(Jumps, Within.FirstJump))
    if (Stray.Target != &Callee) {
      M.noteUnmodelled(Body, "a jump goes backwards or into a block");
      Stray.Target = &Callee;
    }
  land(&Callee, Within);
}

SmallVector<Value> Executor::evaluateArguments(ArrayRef<const Expr *> Written) {
  return to_vector(
      map_range(Written, [&](const Expr *Each) { return evaluate(Each); }));
}

Value Executor::evaluateCall(const CallExpr &Call, Value Into) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  ArrayRef<const Expr *> Written(Call.getArgs(), Call.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (isa<CUDAKernelCallExpr>(Call) ||
      isa<CXXPseudoDestructorExpr>(Call.getCallee()->IgnoreParens()) ||
      (Method && isa<CXXDestructorDecl>(Method)))
    return Values.constant(0);
  if (Callee && Callee->getBuiltinID() && Callee->isConstexpr())
    if (const Value Constant = evaluateConstant(&Call))
      return Constant;

  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    Object = Member->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(Call))
    Object = Written.consume_front();
  if (!Callee)
    Callee = Functions.lookup(evaluate(Call.getCallee()));
  const Value This = Object ? evaluate(Object) : nullptr;
  const SmallVector<Value> Arguments = evaluateArguments(Written);

  if (Method && Method->isTrivial() && This && Arguments.size() == 1) {
    Mem.copy(This, Arguments[0], M.AST.getCanonicalTagType(Method->getParent()),
             Object, Written[0]);
    return This;
  }
  if (Method && Method->isVirtual())
    Callee = Object
                 ? const_cast<CXXMethodDecl *>(Method)->getDevirtualizedMethod(
                       Object, false)
                 : nullptr;
  if (!Into && Call.isPRValue() && Types::isAggregate(Call.getType()))
    Into = allocate(&Call);
  return call({Callee, &Call, This, Written, Arguments, Into});
}

Value Executor::call(const CallDescription &Call) {
  if (!M.Now.Path)
    return Values.constant(0);
  if (const Value Modelled = Device.call(Call))
    return Modelled;
  const FunctionDecl *Definition = nullptr;
  if (!Call.Callee)
    return Device.callUnseen(Call, "a call through a pointer");
  if (!Call.Callee->getBody(Definition) || Definition->isInvalidDecl())
    return Device.callUnseen(Call, "'" + Call.Callee->getNameAsString() +
                                       "' has no usable body here");
  unsigned Recursion = 0;
  for (const CallSite *Outer = M.Stack; Outer; Outer = Outer->Caller)
    Recursion += Outer->Callee == Definition;
  if (Recursion >= MaxRecursion || CallDepth >= MaxCallDepth)
    return Device.callUnseen(Call, "calls go too deep at '" +
                                       Definition->getNameAsString() + "'");
  return enter(*Definition, Call);
}

/// What `a[i] += b[j]` does on vectors is best shown where it is written.
static bool isArithmeticOperator(const FunctionDecl &Function) {
  return llvm::is_contained({OO_Equal, OO_PlusEqual, OO_MinusEqual,
                             OO_StarEqual, OO_SlashEqual, OO_Plus, OO_Minus,
                             OO_Slash},
                            Function.getOverloadedOperator());
}

Value Executor::enter(const FunctionDecl &Definition,
                      const CallDescription &Call) {
  Frame Callee;
  Callee.Function = &Definition;
  Callee.This = Call.This;
  Callee.Result = Call.Result;
  // A library may call back into the user's functors.
  const bool InLibrary = isLibraryCode(Definition) ||
                         isArithmeticOperator(Definition) ||
                         Definition.isImplicit() || Definition.isDefaulted();
  const Stmt *Here = M.LibraryCall ? M.LibraryCall : Call.Where;
  const llvm::SaveAndRestore Library(M.LibraryCall, InLibrary ? Here : nullptr);
  const llvm::SaveAndRestore Stack(
      M.Stack, InLibrary ? M.Stack
                         : &M.Trace.Calls.emplace_back(CallSite{
                               &Definition, cast<Expr>(Here), M.Stack}));
  const llvm::SaveAndRestore Entered(Top, &Callee);
  const llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  const llvm::SaveAndRestore Room(Slots);
  const unsigned FirstSlot = Slots;

  runBody(Callee, Call.Arguments);
  const QualType Type = Definition.getReturnType();
  const Value Result = Call.Result || Type->isVoidType()
                           ? Callee.Result
                           : Mem.load(Callee.Result, Type, Call.Where);
  M.Now.Locals.release(FirstSlot);
  return Result;
}

} // namespace warptidy
