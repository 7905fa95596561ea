// A launch set up on the device, so that it can run again and again from the
// same start.

#ifndef WARPTIDY_CONFIRM_RUNNER_LOADEDLAUNCH_H
#define WARPTIDY_CONFIRM_RUNNER_LOADEDLAUNCH_H

#include "confirm/runner/Backend.h"

namespace warptidy::device {

/// The bytes of each buffer.
using Contents = std::vector<std::string>;

class LoadedLaunch {
public:
  explicit LoadedLaunch(const LaunchData &Launch);

  /// Gives the buffers their first contents.
  void reset() const;
  void run(const Shape &Grid, uint64_t SharedBytes) const;
  Contents contents() const;
  /// What \p Blobs, one for each buffer, stand for on this device.
  Contents expand(const std::vector<Blob> &Blobs) const;

  /// Such as "out[3] is 7", and "9". Nothing if all agree within \p Tolerance.
  std::optional<std::pair<std::string, std::string>>
  firstDifference(const Contents &One, const Contents &Other,
                  double Tolerance = 0) const;
  /// The element at \p Place, if that lies in a buffer.
  std::optional<std::string> elementAt(backend::Address Place) const;

private:
  std::string expand(const Blob &Data) const;

  const LaunchData &Launch;
  /// Zero for a variable that the kernel does not use.
  std::vector<backend::Address> Addresses;
  Contents Initial;
};

} // namespace warptidy::device

#endif
