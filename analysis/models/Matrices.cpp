#include "analysis/models/Matrices.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace warptidy {

static constexpr unsigned RowBytes = 16;

static void accessByWarp(Machine &M, Memory &Mem, Value Address, unsigned Size,
                         MemoryAccess::KindTy Kind, const Stmt *Where) {
  M.Trace.ReadsThreadIndex[0] = true;
  for (MemoryAccess &Each : Mem.transfer(Address, Size, Kind, Where))
    Each.ByWarp = true;
  // Nothing checks that the whole warp is there.
  M.Trace.Open.insert(Undecided::Mask);
}

void moveRows(Machine &M, Memory &Mem, Value Row, unsigned Rows,
              MemoryAccess::KindTy Kind, const Stmt *Where) {
  M.onlyIf(M.Values.apply(Op::Less, Int64, M.lane(), M.Values.constant(Rows)),
           Where, [&] { accessByWarp(M, Mem, Row, RowBytes, Kind, Where); });
}

namespace {
/// A matrix in memory: Lines runs of Length elements.
struct Tile {
  int64_t Lines, Length;
};
} // namespace

/// \p Layout is the argument that an accumulator needs.
static std::optional<Tile> tileOf(QualType Fragment, Value Layout) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Fragment->getAsCXXRecordDecl());
  if (!Class || Class->getTemplateArgs().size() != 6)
    return std::nullopt;
  const ArrayRef<TemplateArgument> Given = Class->getTemplateArgs().asArray();
  const auto NameAt = [&](unsigned Index) {
    const TagDecl *Tag = Given[Index].getAsType()->getAsTagDecl();
    return Tag ? Tag->getName() : "";
  };
  const auto NumberAt = [&](unsigned Index) {
    return Given[Index].getAsIntegral().getExtValue();
  };
  if (Layout && !Layout->isConstant())
    return std::nullopt;
  const int64_t Rows = NumberAt(NameAt(0) == "matrix_b" ? 3 : 1);
  const int64_t Columns = NumberAt(NameAt(0) == "matrix_a" ? 3 : 2);
  const bool ByRows = Layout ? Layout->is(0) : NameAt(5) == "row_major";
  return ByRows ? Tile{Rows, Columns} : Tile{Columns, Rows};
}

/// Which lane has which element is not specified. Here each has one run.
static void moveTile(Machine &M, Memory &Mem, const CallDescription &Call,
                     MemoryAccess::KindTy Kind) {
  const unsigned Pointer = Kind == MemoryAccess::Read;
  const QualType Element = Call.Written[Pointer]->getType()->getPointeeType();
  const std::optional<Tile> Shape =
      tileOf(Call.Written[1 - Pointer]->getType(),
             Call.Arguments.size() > 3 ? Call.Arguments[3] : nullptr);
  if (!Shape || Element.isNull() || Element->isVoidType() ||
      Shape->Lines > WarpSize || Shape->Lines * Shape->Length < WarpSize) {
    if (Kind == MemoryAccess::Write)
      Mem.clobber(Call.Arguments[Pointer], M.unknown(QualType()));
    return M.noteLeftOut(Call.Where, "this wmma fragment is not modelled");
  }
  Algebra &Values = M.Values;
  const int64_t Run = Shape->Lines * Shape->Length / WarpSize;
  const Value First = Values.scale(M.lane(), Run);
  const auto Split = [&](Op Operation) {
    return Values.apply(Operation, Int64, First,
                        Values.constant(Shape->Length));
  };
  const Value Index = Values.add(
      Values.apply(Op::Mul, Int64, Split(Op::Div), Call.Arguments[2]),
      Split(Op::Rem));
  const int64_t Size = M.Layout.sizeOf(Element);
  accessByWarp(M, Mem,
               Values.add(Call.Arguments[Pointer], Values.scale(Index, Size)),
               Run * Size, Kind, Call.Where);
}

Value callWmma(Machine &M, Memory &Mem, const CallDescription &Call,
               StringRef Name) {
  if (!Call.Where->getType()->isVoidType() || Call.Arguments.empty())
    return nullptr;
  const bool Stores = Name == "store_matrix_sync";
  if ((Stores || Name == "load_matrix_sync") && Call.Arguments.size() >= 3)
    moveTile(M, Mem, Call, Stores ? MemoryAccess::Write : MemoryAccess::Read);
  if (!Stores)
    Mem.clobber(Call.Arguments[0], M.unknown(QualType()));
  return M.Values.constant(0);
}

} // namespace warptidy
