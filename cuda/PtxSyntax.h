// Splits the text of an `asm` statement into PTX instructions.

#ifndef WARPTIDY_CUDA_PTXSYNTAX_H
#define WARPTIDY_CUDA_PTXSYNTAX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace warptidy {

/// Its parts point into the text.
struct PtxInstruction {
  bool Predicated = false;
  /// `shfl`, `sync`, `down`, `b32`: never empty.
  llvm::SmallVector<llvm::StringRef, 4> Opcode;
  llvm::SmallVector<llvm::StringRef, 5> Operands;

  bool is(llvm::StringRef Name) const { return Opcode.front() == Name; }
  bool has(llvm::StringRef Modifier) const;
  /// A shuffle or a vote that names no lanes, which Volta and later lack.
  bool lacksMask() const { return (is("shfl") || is("vote")) && !has("sync"); }
};

/// Leaves out declarations, labels, braces and comments. Any text is accepted.
llvm::SmallVector<PtxInstruction> parsePtx(llvm::StringRef Text);

} // namespace warptidy

#endif
