// The experiments on the findings of one program, or of one unit that is part
// of none. They all run in the emulator, which also picks the launch for a GPU.

#ifndef WARPTIDY_CONFIRM_TRIALS_H
#define WARPTIDY_CONFIRM_TRIALS_H

#include "confirm/Callers.h"
#include "confirm/Launches.h"
#include "confirm/Observed.h"
#include "confirm/UnitCompiler.h"
#include "confirm/ir/Kernel.h"
#include "report/Report.h"

namespace warptidy {

struct Case {
  /// Its place in the report.
  size_t Number;
  const ReportedFinding *Found;
  const BuildCommand *Unit;
  /// The user's files that the unit reads.
  const std::map<std::string, uint64_t> *Files;
  device::Subject About;

  bool isOnHost() const { return Found->Claims.Kind == Question::None; }
};

struct Group {
  std::vector<Case> Cases;
  /// The units to link; empty if there is no `main`.
  std::vector<const BuildCommand *> Program;
  /// Sources without CUDA, of which it takes those that it needs.
  std::vector<const BuildCommand *> Spare;
};

struct TrialSettings {
  std::string CudaPath;
  std::vector<LaunchDescription> Described;
  /// Takes the jobs for a GPU, if any are wanted.
  const JobFolder *ForGpu = nullptr;
  std::vector<unsigned> Architectures = {};
  std::string Libdevice = {};
  Arguments ProgramArguments = {};
  /// For each experiment.
  unsigned Seconds = 0;
  /// Every unit of the run; none if no file has a `main`.
  std::vector<UnitFiles> ProgramUnits = {};
};

struct Trial {
  size_t Number = 0;
  /// Before the repair and, if it was tried, after.
  std::vector<device::Result> Results = {};
  /// The names of the jobs that were written for a GPU.
  std::vector<std::string> Jobs = {};
  /// For a launch file, if no input that was tried would do.
  std::string LaunchEntry = {};
  /// A fault in the user's launch file.
  std::string Complaint = {};

  static auto fields(auto &Self) {
    return std::tie(Self.Number, Self.Results, Self.Jobs, Self.LaunchEntry,
                    Self.Complaint);
  }
};

Trial inconclusive(const Case &Subject, std::string Why);
std::vector<Trial> runTrials(const Group &Together, const TrialSettings &Given);

/// A unit's device code, and the workshop whose context it lives in.
struct CompiledUnit {
  std::unique_ptr<UnitCompiler> Shop;
  std::unique_ptr<llvm::Module> IR;
  /// Why there is no IR, or not all of it.
  std::string Obstacle;
  /// The same with the `__CUDA_ARCH__` of each older GPU that is wanted.
  std::map<unsigned, std::unique_ptr<CompiledUnit>> ForOlderGpus = {};

  /// The function that \p Found is about, or a kernel that leads to it. A \p
  /// Symbol overrides.
  llvm::Expected<const llvm::Function *>
  rootOf(const ReportedFinding &Found, llvm::StringRef Symbol = "") const;
};

struct RepairedKernel {
  const CompiledUnit &Code;
  device::Target Wanted;
};

device::Target targetOf(const ReportedFinding &Found);

/// What a program's run showed of one kernel.
struct OwnLaunches {
  std::vector<device::LaunchData> Recorded;
  /// Why a launch was not recorded, and its block.
  std::string Obstacle;
  std::optional<device::Shape> Block;
};

Trial tryKernel(const Case &Subject, const CompiledUnit &Code,
                const OwnLaunches &Own,
                const std::optional<RepairedKernel> &Repaired,
                const TrialSettings &Given);

/// Makes the call of \p Subject fail. \p Usual is a run in which none did.
Trial tryFailure(const Case &Subject, const Arguments &Command,
                 const ProgramRun &Usual);

/// \p Watched is a run of the program with the emulator's detectors.
Trial tryDetection(const Case &Subject, const ProgramRun &Watched);

/// How long a user's program may run in the emulator.
inline constexpr unsigned ProgramSeconds = 20;

} // namespace warptidy

#endif
