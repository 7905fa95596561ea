// What the driver asks of the recorder in an emulated program, and how the
// program answers.

#ifndef WARPTIDY_CONFIRM_JOB_RECORDING_H
#define WARPTIDY_CONFIRM_JOB_RECORDING_H

#include "confirm/job/Job.h"

namespace warptidy::device {

/// Names the folder that holds the request and takes the recorded jobs.
constexpr const char *RecordingVariable = "WARPTIDY_RECORDING";
constexpr const char *RequestName = "request";
/// The program leaves this file, with the number of a call, when it gets there.
constexpr const char *ReachedPrefix = "reached-";

struct WantedKernel {
  std::string File, Symbol;
  std::vector<uint64_t> ArgumentSizes;
  /// The symbols of the device variables that it uses.
  std::vector<std::string> Variables;

  static auto fields(auto &Self) {
    return std::tie(Self.File, Self.Symbol, Self.ArgumentSizes, Self.Variables);
  }
};

struct Request {
  std::vector<WantedKernel> Kernels;
  /// Record every launch with its outcome, not a kernel's first few.
  bool ForReplay = false;
  /// The number of the marked call that is to fail, or -1.
  int64_t FailingCall = -1;
  /// No GPU will get the launches, so none has to be kept from one.
  bool StaysInEmulator = false;

  static auto fields(auto &Self) {
    return std::tie(Self.Kernels, Self.ForReplay, Self.FailingCall,
                    Self.StaysInEmulator);
  }
};

void writeRequest(const std::string &Path, const Request &Wanted);
Request readRequest(const std::string &Path);

} // namespace warptidy::device

#endif
