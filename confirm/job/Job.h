// One piece of work for a runner: a kernel, a launch of it, and what to look
// for. Each `fields` lists what is stored. A job's file is read only by the
// runner that was written beside it.

#ifndef WARPTIDY_CONFIRM_JOB_JOB_H
#define WARPTIDY_CONFIRM_JOB_JOB_H

#include "cuda/Question.h"
#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace warptidy::device {

using Shape = std::array<uint32_t, 3>;

/// Eight bytes that must hold the address of a place in a buffer.
struct Pointer {
  uint64_t At = 0, Buffer = 0, Offset = 0;

  static auto fields(auto &Self) {
    return std::tie(Self.At, Self.Buffer, Self.Offset);
  }
};

/// An argument, an allocation or a device variable.
struct Blob {
  uint64_t Size = 0;
  /// Both repeat until they fill the size.
  std::string Bytes;
  std::vector<Pointer> Pointers = {};
  /// Of a device variable.
  std::string Symbol = {};

  static auto fields(auto &Self) {
    return std::tie(Self.Size, Self.Bytes, Self.Pointers, Self.Symbol);
  }
};

/// A number within an element.
struct Member {
  enum KindTy : uint8_t { Signed, Unsigned, Boolean, Real, Address };
  /// Such as ".x" or "[2]"; empty if it is the whole element.
  std::string Name;
  uint64_t Offset = 0, Size = 0;
  KindTy Kind = Unsigned;

  static auto fields(auto &Self) {
    return std::tie(Self.Name, Self.Offset, Self.Size, Self.Kind);
  }
};

/// How the kernel sees a buffer from some offset on.
struct View {
  std::string Name;
  uint64_t Buffer = 0, Offset = 0, Stride = 1;
  std::vector<Member> Members;
  /// The bytes outside the members are padding.
  bool IsComplete = true;

  static auto fields(auto &Self) {
    return std::tie(Self.Name, Self.Buffer, Self.Offset, Self.Stride,
                    Self.Members, Self.IsComplete);
  }
};

struct LaunchData {
  Shape Grid = {1, 1, 1}, Block = {1, 1, 1};
  /// The block that an experiment runs.
  Shape BlockIndex = {};
  uint64_t SharedBytes = 0;
  std::vector<Blob> Arguments, Buffers;
  std::vector<View> Views;
  /// The buffers as a recorded launch left them.
  std::vector<Blob> Expected;
  /// Such as "made-up input".
  std::string Origin;
  /// Seeing nothing with it proves nothing.
  bool IsMadeUp = false;
  /// The check of a race that the detectors had seen by the end of a recorded
  /// launch, and that lockstep does not settle; or empty.
  std::string Race;

  static auto fields(auto &Self) {
    return std::tie(Self.Grid, Self.Block, Self.BlockIndex, Self.SharedBytes,
                    Self.Arguments, Self.Buffers, Self.Views, Self.Expected,
                    Self.Origin, Self.IsMadeUp, Self.Race);
  }
};

/// A place in the kernel that has a probe.
struct ProbeSite {
  enum KindTy : uint8_t {
    Read,
    Write,
    Atomic,
    Barrier,
    WarpCall,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned
  };
  KindTy Kind = Read;
  uint32_t Line = 0;
  /// Of an access: it can be the finding's earlier one, or its later one.
  bool MayBeEarlier = false, MayBeLater = false;
  /// The variable of an access, if it is known.
  std::string Object = {};
  /// The width of a shift.
  uint32_t Bits = 0;

  static auto fields(auto &Self) {
    return std::tie(Self.Kind, Self.Line, Self.MayBeEarlier, Self.MayBeLater,
                    Self.Object, Self.Bits);
  }
};

/// What a job is about. It comes back unchanged with the result.
struct Subject {
  /// The check of a finding, or the kernel of a launch.
  std::string Name, File;
  /// For a launch, the column is its number in the program's run.
  uint32_t Line = 0, Column = 0;
  /// Of the contents of the source files.
  std::string Digest;
  bool IsRepaired = false;

  bool operator==(const Subject &) const = default;
  static auto fields(auto &Self) {
    return std::tie(Self.Name, Self.File, Self.Line, Self.Column, Self.Digest,
                    Self.IsRepaired);
  }
};

/// A kernel as compiled for one architecture, and so for all later ones.
struct GpuCode {
  /// 75 for sm_75.
  uint32_t Architecture = 0;
  std::string Ptx = {};
  std::vector<ProbeSite> Sites = {};
  /// Why there is no PTX.
  std::string Obstacle = {};

  static auto fields(auto &Self) {
    return std::tie(Self.Architecture, Self.Ptx, Self.Sites, Self.Obstacle);
  }
};

struct Job {
  Subject About;
  Question Asks = Question::Replay;
  /// Why it cannot be run; empty if it can.
  std::string Obstacle = {};
  /// Oldest first. Empty for the emulator's runner, which has the kernel linked
  /// in.
  std::vector<GpuCode> ForGpus = {};
  /// Of the code that runs.
  std::vector<ProbeSite> Sites = {};
  /// The witness's threads, which are tried first.
  uint32_t Thread = 0, Other = 0;
  LaunchData Launch = {};
  /// Relative, for the floating-point numbers of a replay.
  double Tolerance = 0;

  static auto fields(auto &Self) {
    return std::tie(Self.About, Self.Asks, Self.Obstacle, Self.ForGpus,
                    Self.Sites, Self.Thread, Self.Other, Self.Launch,
                    Self.Tolerance);
  }
};

/// For a replay, Seen means that the results differ.
enum class Outcome : uint8_t { Seen, NotSeen, Unknown };

struct Result {
  Subject About;
  Outcome Was = Outcome::Unknown;
  /// Empty if nothing ran.
  std::string Device = {};
  std::string Evidence = {};
  /// On the device, once it was open and the kernel loaded.
  uint32_t Milliseconds = 0;

  static auto fields(auto &Self) {
    return std::tie(Self.About, Self.Was, Self.Device, Self.Evidence,
                    Self.Milliseconds);
  }
};

constexpr const char *ResultsName = "results.json";
/// The name of a folder's job with that number, counted from 0.
std::string jobName(size_t Number);

// These throw a std::runtime_error, since a runner has no LLVM.
void writeJob(const std::string &Path, const Job &Work);
Job readJob(const std::string &Path);
void writeResults(const std::string &Path, const std::vector<Result> &Results);
std::vector<Result> readResults(const std::string &Path);

} // namespace warptidy::device

#endif
