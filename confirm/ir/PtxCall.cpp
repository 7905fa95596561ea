#include "confirm/ir/PtxCall.h"
#include "cuda/Nvvm.h"
#include "emulator/retarget/Ir.h"
#include "emulator/retarget/PtxText.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace warptidy::device {

static const InlineAsm *assemblyOf(const Instruction &Step) {
  const auto *Call = dyn_cast<CallInst>(&Step);
  return Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
}

std::string ptxOf(const Instruction &Step) {
  if (const InlineAsm *Assembly = assemblyOf(Step))
    return emulator::plainPtx(Assembly->getAsmString());
  const auto *Call = dyn_cast<CallInst>(&Step);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return "";
  return Callee->getName().starts_with("llvm.nvvm.wmma.")
             ? emulator::ptxOfWmma(*Callee)
             : ptxOfIntrinsic(Callee->getName());
}

bool isPure(const PtxStatement &Statement) {
  return Statement.Kind == PtxStatement::Directive ||
         (Statement.Kind == PtxStatement::Instruction &&
          is_contained({"mov", "cvt", "cvta", "setp", "selp", "add", "sub",
                        "mul", "mad", "and", "or", "xor", "not", "shl", "shr",
                        "createpolicy"},
                       Statement.Opcode.front()));
}

static std::string spelling(const PtxOperand &Operand) {
  return ((Operand.Negated ? "!" : "") + Operand.Text).str();
}

static std::string spelling(const PtxStatement &Statement) {
  const auto Operands =
      map_to_vector(Statement.Operands,
                    [](const PtxOperand &Each) { return spelling(Each); });
  return (Statement.Guard ? "@" + spelling(*Statement.Guard) + " " : "") +
         (Statement.Kind == PtxStatement::Directive
              ? "." + join(Statement.Opcode, " .")
              : Statement.Head.str()) +
         " " + join(Operands, ", ") + ";\n";
}

static void addNames(const PtxOperand &Operand, StringSet<> &Names) {
  Names.insert(Operand.Text);
  for (const PtxOperand &Part : Operand.Parts)
    addNames(Part, Names);
}

/// What declares and computes the registers of \p Last.
static std::string prologueOf(ArrayRef<PtxStatement> All,
                              const PtxStatement &Last) {
  StringSet<> Needed, Declared;
  const auto Need = [&](const PtxStatement &User) {
    if (User.Guard)
      addNames(*User.Guard, Needed);
    for (const PtxOperand &Operand : User.Operands)
      addNames(Operand, Needed);
  };
  Need(Last);
  std::string Declarations, Steps;
  for (const PtxStatement &Each : reverse(ArrayRef(All.begin(), &Last))) {
    // Without their braces, two scopes may declare the same.
    if (Each.is("reg") && Declared.insert(spelling(Each)).second) {
      Declarations += spelling(Each);
    } else if (!Each.is("reg") && isPure(Each) && !Each.Operands.empty() &&
               any_of(Each.Operands[0].elements(),
                      [&](const PtxOperand &Result) {
                        return Needed.contains(Result.Text);
                      })) {
      Steps.insert(0, spelling(Each));
      Need(Each);
    }
  }
  return Declarations + Steps;
}

void separateStatements(Function &Code) {
  for (Instruction &Step : make_early_inc_range(instructions(Code))) {
    const InlineAsm *Whole = assemblyOf(Step);
    if (!Whole || !Step.getType()->isVoidTy())
      continue;
    const PtxCall Ptx(Step);
    const auto Effects = to_vector(make_pointer_range(
        make_filter_range(Ptx.Statements, std::not_fn(isPure))));
    if (Effects.size() < 2 || any_of(Effects, [](const PtxStatement *Each) {
          return !is_contained(
                     {"cp", "bar", "barrier", "fence", "membar", "mbarrier"},
                     Each->Opcode.front()) ||
                 (Each->is("mbarrier") && !Each->Operands.empty() &&
                  Each->Operands[0].Kind == PtxOperand::Name &&
                  Each->Operands[0].Text != "_") ||
                 Each->has("red");
        }))
      continue;
    for (const PtxStatement *Each : Effects) {
      auto *Part = cast<CallInst>(Step.clone());
      Part->setCalledOperand(InlineAsm::get(
          Whole->getFunctionType(),
          "{" + prologueOf(Ptx.Statements, *Each) + spelling(*Each) + "}",
          Whole->getConstraintString(), /*hasSideEffects=*/true));
      Part->insertBefore(Step.getIterator());
    }
    Step.eraseFromParent();
  }
}

bool PtxCall::isOnly(const PtxStatement &Statement) const {
  return Step.use_empty() && all_of(Statements, [&](const PtxStatement &Each) {
           return &Each == &Statement || isPure(Each);
         });
}

SmallVector<Value *> PtxCall::placeholders() const {
  const Type *Result = Step.getType();
  SmallVector<Value *> Values(
      Result->isStructTy() ? Result->getStructNumElements()
                           : !Result->isVoidTy(),
      ConstantInt::get(Type::getInt64Ty(Step.getContext()), 0));
  size_t Input = Values.size();
  append_range(Values, cast<CallInst>(Step).args());
  if (const InlineAsm *Assembly = assemblyOf(Step))
    for (const InlineAsm::ConstraintInfo &Each : Assembly->ParseConstraints()) {
      if (Each.Type != InlineAsm::isInput)
        continue;
      if (unsigned Tie = 0; to_integer(Each.Codes[0], Tie))
        Values[Tie] = Values[Input];
      ++Input;
    }
  return Values;
}

/// Makes room for a result as $0.
static std::string renumbered(StringRef Text) {
  std::string Moved;
  while (!Text.empty()) {
    Moved += Text.front();
    Text = Text.drop_front();
    if (unsigned Number = 0;
        Moved.back() == '$' && !Text.consumeInteger(10, Number))
      Moved += utostr(Number + 1);
  }
  return Moved;
}

Value *PtxCall::valueOf(IRBuilderBase &B, const PtxStatement &Statement,
                        const PtxOperand &Operand) const {
  const StringRef Wanted = Operand.Kind == PtxOperand::Address
                               ? Operand.Text.trim("[]")
                               : Operand.Text;
  const SmallVector<Value *> Arguments = placeholders();
  Function *Computes = Function::Create(
      FunctionType::get(
          B.getInt64Ty(),
          map_to_vector(Arguments, [](Value *Each) { return Each->getType(); }),
          false),
      GlobalValue::InternalLinkage, "operand", Step.getModule());
  emulator::defineAsPtx(*Computes,
                        renumbered(prologueOf(Statements, Statement)) +
                            "mov.b64 $0, " + renumbered(Wanted));
  return B.CreateCall(Computes, Arguments);
}

Value *PtxCall::addressOf(IRBuilderBase &B, const PtxStatement &Statement,
                          const PtxOperand &Operand, bool IsShared) const {
  if (!IsShared)
    return valueOf(B, Statement, Operand);
  Value *InWindow = B.CreateIntToPtr(wordOf(B, Statement, Operand),
                                     B.getPtrTy(emulator::SharedSpace));
  return B.CreatePtrToInt(B.CreateAddrSpaceCast(InWindow, B.getPtrTy()),
                          B.getInt64Ty());
}

Value *PtxCall::runs(IRBuilderBase &B, const PtxStatement &Statement) const {
  if (!Statement.Guard)
    return B.getTrue();
  return B.CreateXor(
      B.CreateTrunc(valueOf(B, Statement, *Statement.Guard), B.getInt1Ty()),
      Statement.Guard->Negated);
}

bool PtxCall::isPredicate(const PtxOperand &Operand) const {
  return any_of(Statements, [&](const PtxStatement &Each) {
    return Each.is("reg") && Each.has("pred") &&
           any_of(Each.Operands, [&](const PtxOperand &Declared) {
             return Operand.Text.starts_with(Declared.Text.split('<').first);
           });
  });
}

Value *PtxCall::objectOf(const PtxOperand &Address) const {
  const PtxOperand *First = &Address;
  while (!First->Parts.empty())
    First = &First->Parts.front();
  const SmallVector<Value *> Values = placeholders();
  if (First->Kind != PtxOperand::Placeholder || First->Number >= Values.size())
    return nullptr;
  Value *Source = Values[First->Number];
  while (!Source->getType()->isPointerTy()) {
    if (!is_contained<unsigned>({Instruction::Trunc, Instruction::ZExt,
                                 Instruction::Add, Instruction::PtrToInt},
                                Operator::getOpcode(Source)))
      return nullptr;
    Source = cast<User>(Source)->getOperand(0);
  }
  return getUnderlyingObject(Source, /*MaxLookup=*/0);
}

CallInst *probe(IRBuilderBase &B, StringRef Name, ArrayRef<Value *> Arguments,
                Type *Result) {
  const auto Types =
      map_to_vector(Arguments, [](Value *Each) { return Each->getType(); });
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          ("warptidy" + Name).str(),
          FunctionType::get(Result ? Result : B.getVoidTy(), Types, false)),
      Arguments);
}

} // namespace warptidy::device
