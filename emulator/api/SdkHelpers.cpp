// The timers, options and comparisons of NVIDIA's samples, for a program that
// is built with the overlay's stand-ins for their headers. They are weak, since
// a program may bring its own.

#include "emulator/api/Context.h"
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

class StopWatchInterface {
public:
  void start() { Started = std::chrono::steady_clock::now(); }
  void stop() {
    Total = milliseconds();
    Sessions += Started.has_value();
    Started.reset();
  }
  void reset() {
    Total = Sessions = 0;
    if (Started)
      start();
  }
  float milliseconds() const {
    const auto Now = std::chrono::steady_clock::now();
    return Total +
           std::chrono::duration<float, std::milli>(Now - Started.value_or(Now))
               .count();
  }
  float average() const { return Sessions ? Total / Sessions : 0; }

private:
  std::optional<std::chrono::steady_clock::time_point> Started;
  float Total = 0;
  int Sessions = 0;
};

using Watch = StopWatchInterface;

/// The old SDK numbers its timers; 0 stands for none.
static std::deque<Watch> NumberedWatches(1);

static Watch *numbered(unsigned Number) {
  return Number && Number < NumberedWatches.size() ? &NumberedWatches[Number]
                                                   : nullptr;
}

static bool tell(Watch *Timer, void (Watch::*Action)()) {
  if (Timer)
    (Timer->*Action)();
  return Timer;
}

/// What follows -Name or -Name=, with any number of dashes; null if absent.
static const char *option(int Count, const char **Words, const char *Name) {
  const size_t Length = std::strlen(Name);
  for (int I = Count - 1; I > 0; --I) {
    const char *Word = Words[I] + std::strspn(Words[I], "-");
    if (strncasecmp(Word, Name, Length) == 0 &&
        (!Word[Length] || Word[Length] == '='))
      return Word + Length + (Word[Length] == '=');
  }
  return nullptr;
}

[[gnu::weak]] bool sdkCreateTimer(Watch **Timer) {
  return (*Timer = new Watch);
}
[[gnu::weak]] bool sdkDeleteTimer(Watch **Timer) {
  delete std::exchange(*Timer, nullptr);
  return true;
}
[[gnu::weak]] bool sdkStartTimer(Watch **Timer) {
  return tell(*Timer, &Watch::start);
}
[[gnu::weak]] bool sdkStopTimer(Watch **Timer) {
  return tell(*Timer, &Watch::stop);
}
[[gnu::weak]] bool sdkResetTimer(Watch **Timer) {
  return tell(*Timer, &Watch::reset);
}
[[gnu::weak]] float sdkGetTimerValue(Watch **Timer) {
  return *Timer ? (*Timer)->milliseconds() : 0;
}
[[gnu::weak]] float sdkGetAverageTimerValue(Watch **Timer) {
  return *Timer ? (*Timer)->average() : 0;
}

[[gnu::weak]] bool checkCmdLineFlag(int Count, const char **Words,
                                    const char *Name) {
  return option(Count, Words, Name);
}
[[gnu::weak]] float getCmdLineArgumentFloat(int Count, const char **Words,
                                            const char *Name) {
  const char *Value = option(Count, Words, Name);
  return Value ? std::strtof(Value, nullptr) : 0;
}
[[gnu::weak]] int getCmdLineArgumentInt(int Count, const char **Words,
                                        const char *Name) {
  const char *Value = option(Count, Words, Name);
  return Value ? std::strtol(Value, nullptr, 10) : 0;
}
[[gnu::weak]] bool getCmdLineArgumentString(int Count, const char **Words,
                                            const char *Name, char **Value) {
  return (*Value = const_cast<char *>(option(Count, Words, Name)));
}

[[gnu::weak]] int findCudaDevice(int Count, const char **Words) {
  const int Number = getCmdLineArgumentInt(Count, Words, "device");
  if (cudaSetDevice(Number) != cudaSuccess)
    warptidy::emulator::stop("there is no device " + std::to_string(Number));
  return Number;
}

// These return a CUTBoolean, which is an int.
extern "C" {

[[gnu::weak]] int cutCreateTimer(unsigned *Number) {
  *Number = NumberedWatches.size();
  NumberedWatches.emplace_back();
  return true;
}
[[gnu::weak]] int cutDeleteTimer(unsigned Number) {
  return numbered(Number) != nullptr;
}
[[gnu::weak]] int cutStartTimer(unsigned Number) {
  return tell(numbered(Number), &Watch::start);
}
[[gnu::weak]] int cutStopTimer(unsigned Number) {
  return tell(numbered(Number), &Watch::stop);
}
[[gnu::weak]] int cutResetTimer(unsigned Number) {
  return tell(numbered(Number), &Watch::reset);
}
[[gnu::weak]] float cutGetTimerValue(unsigned Number) {
  Watch *Timer = numbered(Number);
  return sdkGetTimerValue(&Timer);
}
[[gnu::weak]] float cutGetAverageTimerValue(unsigned Number) {
  Watch *Timer = numbered(Number);
  return sdkGetAverageTimerValue(&Timer);
}

[[gnu::weak]] int cutCheckCmdLineFlag(int Count, const char **Words,
                                      const char *Name) {
  return checkCmdLineFlag(Count, Words, Name);
}
[[gnu::weak]] int cutGetCmdLineArgumenti(int Count, const char **Words,
                                         const char *Name, int *Value) {
  if (option(Count, Words, Name))
    *Value = getCmdLineArgumentInt(Count, Words, Name);
  return checkCmdLineFlag(Count, Words, Name);
}
[[gnu::weak]] int cutGetCmdLineArgumentf(int Count, const char **Words,
                                         const char *Name, float *Value) {
  if (option(Count, Words, Name))
    *Value = getCmdLineArgumentFloat(Count, Words, Name);
  return checkCmdLineFlag(Count, Words, Name);
}

[[gnu::weak]] int cutComparefe(const float *Reference, const float *Data,
                               unsigned Count, float Tolerance) {
  return std::equal(Reference, Reference + Count, Data, [=](float A, float B) {
    return std::fabs(A - B) <= Tolerance;
  });
}
[[gnu::weak]] int cutComparef(const float *Reference, const float *Data,
                              unsigned Count) {
  return std::equal(Reference, Reference + Count, Data);
}
[[gnu::weak]] int cutComparei(const int *Reference, const int *Data,
                              unsigned Count) {
  return std::equal(Reference, Reference + Count, Data);
}

} // extern "C"
