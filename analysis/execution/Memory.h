// Loads and stores through pointers. Those of shared and global memory become
// events; those of locals change the present state.

#ifndef WARPTIDY_ANALYSIS_EXECUTION_MEMORY_H
#define WARPTIDY_ANALYSIS_EXECUTION_MEMORY_H

#include "analysis/execution/ConcreteMemory.h"
#include <map>

namespace warptidy {

class Memory {
public:
  explicit Memory(Machine &M) : M(M), Values(M.Values) {
    if (M.Trace.Start.Input)
      Concrete.emplace(M, *M.Trace.Start.Input);
  }

  /// In a concrete run, a number for a parameter; else null.
  Value setting(clang::QualType Type, uint64_t Key) const {
    return Concrete ? Concrete->setting(Type, Key) : nullptr;
  }

  Value localAddress(unsigned Slot);
  /// The address of a shared, global or constant variable.
  Value addressOf(const clang::VarDecl &Variable);
  /// The shared variable that a library keeps for all calls of \p Owner.
  Value privateStorage(const clang::FunctionDecl &Owner);
  /// A pointer to memory that no other pointer is taken to reach.
  Value pointerParameter(const clang::ValueDecl &Parameter);
  /// The same place in the shared memory of another block of the cluster.
  Value inOtherBlock(Value Address);
  /// Whether \p Address may lie in another block.
  bool isRemote(Value Address);

  Value load(Value Address, clang::QualType Type, const clang::Stmt *Where);
  void store(Value Address, clang::QualType Type, Value Content,
             const clang::Stmt *Where);
  /// The same for `++` and `+=`, and their opposites.
  void storeIncremented(Value Address, clang::QualType Type, Value Content,
                        const clang::Stmt *Where);
  void copy(Value To, Value From, clang::QualType Type,
            const clang::Stmt *Where, const clang::Stmt *ReadAt = nullptr);
  void zero(Value Address, clang::QualType Type, const clang::Stmt *Where);
  /// Returns the old value. \p Retried says that code reads the place plainly
  /// first to see whether the operation is needed.
  Value atomic(Value Address, clang::QualType Type, Op Operation, Value Operand,
               bool Retried, const clang::Stmt *Where);
  /// Records an access, with no effect on any value.
  void touch(Value Address, unsigned Size, MemoryAccess::KindTy Kind,
             const clang::Stmt *Where);
  /// Records a read, or a write of anything. The accesses that it gives stay
  /// valid until the next is made.
  llvm::MutableArrayRef<MemoryAccess> transfer(Value Address, unsigned Size,
                                               MemoryAccess::KindTy Kind,
                                               const clang::Stmt *Where);
  /// Something has written a function of \p Source through \p Address.
  void clobber(Value Address, Value Source);
  /// A value that is the same in two threads if the locals at \p Address are.
  Value summary(Value Address);
  /// \p ByLoop says that only iterations which did not run have written it.
  void forgetContents(MemoryObject &Object, bool ByLoop = false);
  /// Keeps no write for later reads to see.
  void forgetKnownWrites();

private:
  struct Target {
    MemoryObject *Object;
    Value Address;
    /// Where the pointer is this one.
    Value Condition;
  };
  struct KnownWrite {
    Value Address, Content;
    unsigned Size;
    const PathCondition *Path;
  };
  struct Contents {
    /// Changes with every write, and names the symbols of loads.
    uint64_t Version = 0;
    llvm::SmallVector<KnownWrite, 2> Writes;
    /// The initial integers of a constant table.
    llvm::DenseMap<int64_t, int64_t> Table;
    Origins From = origin::Input;
  };

  MemoryObject &create(Space Where, const clang::ValueDecl *Decl);
  void tabulate(Contents &Held, const clang::APValue &Initial,
                clang::QualType Type, int64_t Offset);
  llvm::SmallVector<Target, 1> resolve(Value Address);
  void record(const Target &To, MemoryAccess::KindTy Kind, unsigned Size,
              Value Stored, bool Volatile, const clang::Stmt *Where);
  void recordLocal(const Target &To, MemoryAccess::KindTy Kind, unsigned Size,
                   const clang::Stmt *Where);

  Value read(Value Address, clang::QualType Type);
  Value readLocal(const Target &From, clang::QualType Type);
  Value readObject(const Target &From, clang::QualType Type);
  Value readTable(const Target &From, const Contents &Held);
  Value asPointer(Value Loaded, uint64_t Group);
  void write(Value Address, unsigned Size, Value Content);
  void writeLocal(const Target &To, unsigned Size, Value Content);
  void writeObject(const Target &To, unsigned Size, Value Content);

  Machine &M;
  Algebra &Values;
  std::vector<Value> LocalAddresses;
  llvm::DenseMap<const clang::Decl *, MemoryObject *> Variables;
  MemoryObject *DynamicShared = nullptr;
  llvm::DenseMap<uint64_t, MemoryObject *> Pointees;
  llvm::DenseMap<const MemoryObject *, MemoryObject *> Remotes;
  std::map<const MemoryObject *, Contents> Held;
  std::optional<ConcreteMemory> Concrete;
  /// The reads of each address since the last atomic on it, by their index.
  llvm::DenseMap<Value, llvm::SmallVector<size_t, 1>> Reads;
};

} // namespace warptidy

#endif
