#include "pipeline/fix/Patch.h"
#include <gtest/gtest.h>

using namespace warptidy;

namespace {

constexpr llvm::StringRef Text = "0123456789";

Edit replace(unsigned Offset, unsigned Length, std::string By) {
  return {"a.cu", Offset, Length, std::move(By)};
}

ReportedRepair repair(std::vector<Edit> Edits, std::vector<Edit> Support = {}) {
  return {std::move(Edits), std::move(Support), ""};
}

TEST(Patch, AppliesEditsInTheOrderOfTheText) {
  Patch Both;
  ASSERT_TRUE(Both.add(repair({replace(7, 2, "")})));
  ASSERT_TRUE(Both.add(repair({replace(4, 0, "+"), replace(1, 1, "one")})));
  EXPECT_EQ(Both.apply("a.cu", Text), "0one23+4569");
}

TEST(Patch, TakesARepairWholeOrNotAtAll) {
  Patch Some;
  ASSERT_TRUE(Some.add(repair({replace(2, 3, "x")})));
  EXPECT_FALSE(Some.add(repair({replace(8, 1, "y"), replace(4, 2, "z")})));
  // Nothing says which of two insertions at one offset comes first.
  EXPECT_FALSE(Some.add(repair({replace(5, 0, "w")})));
  EXPECT_FALSE(Some.add(repair({replace(7, 2, "u"), replace(8, 1, "v")})));
  EXPECT_EQ(Some.apply("a.cu", Text), "01x56789");
}

TEST(Patch, AppliesEqualRepairsAndDefinitionsOnce) {
  const Edit Definition = replace(0, 0, "D");
  Patch All;
  ASSERT_TRUE(All.add(repair({replace(0, 0, "a")}, {Definition})));
  ASSERT_TRUE(All.add(repair({replace(0, 0, "a")}, {Definition})));
  ASSERT_TRUE(All.add(repair({replace(5, 0, "b")}, {Definition})));
  EXPECT_EQ(All.apply("a.cu", Text), "Da01234b56789");
}

TEST(Patch, KeepsRewritesOfOneFunctionApart) {
  ReportedRepair Rewrite = repair({replace(1, 1, "x")});
  ReportedRepair Wait = repair({replace(8, 0, "y")});
  Rewrite.Ground = {{"kernel"}, true};
  Wait.Ground = {{"kernel"}, false};
  Patch Some;
  ASSERT_TRUE(Some.add(Rewrite));
  EXPECT_FALSE(Some.add(Wait));
  Wait.Ground.Functions = {"other"};
  EXPECT_TRUE(Some.add(Wait));
}

TEST(Patch, SharesAnEditOnlyAmongRepairsWithUniqueNames) {
  const Edit Ballot = replace(1, 0, "B");
  ReportedRepair First = repair({Ballot, replace(4, 1, "x")});
  ReportedRepair Second = repair({Ballot, replace(7, 1, "y")});
  First.Ground = {{"kernel"}, false, Renaming()};
  Patch Some;
  ASSERT_TRUE(Some.add(First));
  EXPECT_FALSE(Some.add(Second));
  Second.Ground = First.Ground;
  EXPECT_TRUE(Some.add(Second));
  EXPECT_EQ(Some.apply("a.cu", Text), "0B123x56y89");
}

TEST(Patch, FollowsAByte) {
  Patch Some;
  ASSERT_TRUE(Some.add(repair({replace(2, 0, "abc"), replace(5, 2, "")})));
  const auto Follow = [&](unsigned Offset) {
    return Some.follow({"a.cu", 1, Offset + 1, Offset});
  };
  EXPECT_EQ(Follow(1), std::pair(1U, 1U));
  EXPECT_EQ(Follow(2), std::pair(2U, 5U));
  EXPECT_EQ(Follow(8), std::pair(9U, 9U));
}

} // namespace
