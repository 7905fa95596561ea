// Builds and runs a user's code with something of ours linked in: the recorder
// in a whole program, or the runner around one kernel.

#ifndef WARPTIDY_CONFIRM_OBSERVED_H
#define WARPTIDY_CONFIRM_OBSERVED_H

#include "confirm/Jobs.h"
#include "confirm/ir/Signature.h"
#include "confirm/job/Recording.h"
#include "emulator/compiler/Builder.h"

namespace warptidy {

llvm::Error linkWithRecorder(Builder &Tools, Arguments Objects,
                             llvm::StringRef Program);
device::WantedKernel wantedKernel(const llvm::Function &Kernel,
                                  const device::Signature &Takes,
                                  llvm::StringRef Source);

struct ProgramRun {
  /// Negative if it crashed or ran out of time; then Ending says which.
  int Status = 0;
  std::string Ending;
  /// It holds the recorded launches, and the program's output.
  JobFolder Folder;

  bool reached(int64_t Call) const;
  /// What it wrote to standard output, and to standard error.
  std::string output() const;
  std::string errors() const;
  /// Counted from 0; none beyond the last.
  llvm::Expected<std::optional<device::Job>> launch(size_t Number) const;
  /// Passes each recorded launch to \p Use, in order.
  llvm::Error
  forEachLaunch(llvm::function_ref<llvm::Error(device::Job &)> Use) const;
};

/// With \p Seconds it is not the user who asked for the run: it gets a time
/// limit, no input and a working folder of its own, and its output is kept.
/// With \p Home it runs there, and likewise has no input and keeps its output.
llvm::Expected<ProgramRun> runRecorded(const Arguments &Command,
                                       const device::Request &Wanted,
                                       std::optional<unsigned> Seconds,
                                       std::string Home = "");

/// Makes the emulator's runner for \p Folder out of an isolated kernel.
llvm::Error linkEmulatedRunner(Builder &Tools, const llvm::Module &Isolated,
                               const JobFolder &Folder);

/// The toolkit's math library for a GPU; empty if there is none.
std::string findLibdevice(llvm::StringRef CudaPath);

} // namespace warptidy

#endif
