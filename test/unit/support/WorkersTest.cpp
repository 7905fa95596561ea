#include "support/Workers.h"
#include <csignal>
#include <gmock/gmock.h>

using namespace warptidy;
using testing::ElementsAre;

/// The answers of three jobs, of which the second does \p Mischief.
static std::vector<std::string> around(WorkerLimits Limits,
                                       void (*Mischief)()) {
  std::vector<std::string> Answers(3);
  runInWorkers(
      Answers.size(), Limits,
      [&](size_t Job) {
        if (Job == 1)
          Mischief();
        return std::to_string(Job);
      },
      [&](size_t Job, llvm::Expected<std::string> Answer) {
        Answers[Job] = Answer ? *Answer : toString(Answer.takeError());
      });
  return Answers;
}

TEST(Workers, AFailedAllocationCostsOneJob) {
  EXPECT_THAT(around({2}, [] { llvm::report_bad_alloc_error(""); }),
              ElementsAre("0", "the analysis ran out of memory", "2"));
}

TEST(Workers, AKilledWorkerCostsOneJob) {
  EXPECT_THAT(around({2}, [] { raise(SIGKILL); }),
              ElementsAre("0",
                          "the analysis was killed, perhaps for want of memory",
                          "2"));
}

/// Each level puts its digit on its own stack, and the innermost reads them
/// all.
static std::string nested(char Level, llvm::function_ref<std::string()> Outer) {
  if (Level == '5')
    return Outer();
  const volatile char Digit = Level;
  std::string Result;
  runInWorkers(
      1, {1},
      [&](size_t) {
        return nested(static_cast<char>(Level + 1),
                      [&] { return Outer() + Digit; });
      },
      [&](size_t, llvm::Expected<std::string> Answer) {
        Result = Answer ? *Answer : toString(Answer.takeError());
      });
  return Result;
}

TEST(Workers, AWorkerSeesTheStacksOfAllAboveIt) {
  EXPECT_EQ(nested('0', [] { return std::string(); }), "01234");
}
