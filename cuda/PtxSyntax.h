// Splits PTX text into statements. The analysis, the repairs, the emulator and
// the experiments all read PTX through this.

#ifndef WARPTIDY_CUDA_PTXSYNTAX_H
#define WARPTIDY_CUDA_PTXSYNTAX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace warptidy {

/// Whom an instruction of the `bar`, `barrier` and `mbarrier` families waits
/// for.
enum class PtxBarrier : uint8_t {
  None,
  Warp,
  /// Every thread of the block, whatever the barrier's number.
  Block,
  /// Threads that the code picks, by a count, a predicate or an object; or it
  /// does more or less than wait.
  Partial,
};

/// Its parts point into the text, and begin and end with no comment.
struct PtxStatement {
  enum Kind : uint8_t { Instruction, Label, Directive };
  Kind Is = Instruction;
  /// The `!p` of `@!p`; empty if there is none.
  llvm::StringRef Guard;
  /// The opcode with its modifiers, a label's name, or a directive's first
  /// word.
  llvm::StringRef Head;
  /// Head without its dots, as `shfl`, `sync`, `down`, `b32`: never empty. A
  /// directive's goes on through its types, as `reg`, `v2`, `b32`.
  llvm::SmallVector<llvm::StringRef, 4> Opcode;
  llvm::SmallVector<llvm::StringRef, 5> Operands;

  bool is(llvm::StringRef Name) const { return Opcode.front() == Name; }
  bool has(llvm::StringRef Modifier) const;
  /// A shuffle or a vote that names no lanes, which Volta and later lack.
  bool lacksMask() const { return (is("shfl") || is("vote")) && !has("sync"); }
  PtxBarrier barrier() const;
};

/// Leaves out braces and comments. Any text is accepted.
llvm::SmallVector<PtxStatement> parsePtx(llvm::StringRef Text);
llvm::SmallVector<PtxStatement> ptxInstructions(llvm::StringRef Text);

/// The elements of a vector `{a, b}` or an address `[a, b]`; any other operand
/// is its own.
llvm::SmallVector<llvm::StringRef> ptxElements(llvm::StringRef Operand);

} // namespace warptidy

#endif
