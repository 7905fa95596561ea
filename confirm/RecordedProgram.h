// A program that is built for the emulator so that it records all its launches.

#ifndef WARPTIDY_CONFIRM_RECORDEDPROGRAM_H
#define WARPTIDY_CONFIRM_RECORDEDPROGRAM_H

#include "confirm/Observed.h"

namespace warptidy {

class RecordedProgram {
public:
  struct Kernel {
    const llvm::Function *Body;
    device::Signature Takes;
    /// Why its launches cannot be read; or empty.
    std::string Obstacle;

    /// Gives a launch the kernel's name and place in the source.
    void name(device::Subject &About) const;
  };

  RecordedProgram(const EmulationOptions &Given, Builder &Tools)
      : Given(Given), Tools(Tools) {}

  llvm::Error build(const std::string &Program);
  /// Null for one from an object file.
  const Kernel *kernelOf(const device::Job &Launch) const;

  device::Request Wanted{{}, /*ForReplay=*/true};

private:
  llvm::Error compileCuda(const std::string &Source, const std::string &Object);

  const EmulationOptions &Given;
  Builder &Tools;
  std::vector<std::unique_ptr<llvm::Module>> Modules;
  std::map<std::pair<std::string, std::string>, Kernel> Kernels;
};

} // namespace warptidy

#endif
