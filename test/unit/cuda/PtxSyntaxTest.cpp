#include "cuda/PtxSyntax.h"
#include <gmock/gmock.h>
#include <random>

using namespace warptidy;
using testing::ElementsAre;

TEST(PtxSyntax, KeepsInstructionsAndDropsTheRest) {
  const auto Parsed =
      ptxInstructions("{\n\t.reg .pred p; // a; comment\nagain: "
                      "@!p shfl.sync.down.b32 r|p, %1, 16, 31, -1;}");
  ASSERT_EQ(Parsed.size(), 1U);
  EXPECT_EQ(Parsed[0].Guard, "!p");
  EXPECT_THAT(Parsed[0].Opcode, ElementsAre("shfl", "sync", "down", "b32"));
  EXPECT_THAT(Parsed[0].Operands, ElementsAre("r|p", "%1", "16", "31", "-1"));
  EXPECT_FALSE(Parsed[0].lacksMask());
  EXPECT_TRUE(ptxInstructions("vote.ballot.b32 %0, p")[0].lacksMask());
}

TEST(PtxSyntax, SkipsCommentsAnywhere) {
  const auto Parsed = ptxInstructions("/* a; * b */ ld.shared::cta.v2.u32 /**/ "
                                      "{%0, %1} /* c, d */, [%2+16]; /* open");
  ASSERT_EQ(Parsed.size(), 1U);
  EXPECT_THAT(Parsed[0].Opcode, ElementsAre("ld", "shared::cta", "v2", "u32"));
  EXPECT_THAT(Parsed[0].Operands, ElementsAre("{%0, %1}", "[%2+16]"));
  EXPECT_THAT(ptxElements(Parsed[0].Operands[0]), ElementsAre("%0", "%1"));
}

TEST(PtxSyntax, KeepsLabelsAndDirectives) {
  const auto Parsed = parsePtx("{ .reg .v2.b32 a, b<4>; again:bra again; }");
  ASSERT_EQ(Parsed.size(), 3U);
  EXPECT_THAT(Parsed[0].Opcode, ElementsAre("reg", "v2", "b32"));
  EXPECT_THAT(Parsed[0].Operands, ElementsAre("a", "b<4>"));
  EXPECT_EQ(Parsed[1].Is, PtxStatement::Label);
  EXPECT_EQ(Parsed[1].Head, "again");
  EXPECT_TRUE(Parsed[2].is("bra"));
}

TEST(PtxSyntax, TellsWhomABarrierWaitsFor) {
  const auto KindOf = [](llvm::StringRef Text) {
    return parsePtx(Text)[0].barrier();
  };
  EXPECT_EQ(KindOf("bar.sync 1"), PtxBarrier::Block);
  EXPECT_EQ(KindOf("barrier.cta.sync.aligned 0"), PtxBarrier::Block);
  EXPECT_EQ(KindOf("bar.sync 1, 64"), PtxBarrier::Partial);
  EXPECT_EQ(KindOf("@p bar.sync 0"), PtxBarrier::Partial);
  EXPECT_EQ(KindOf("bar.warp.sync -1"), PtxBarrier::Warp);
  EXPECT_EQ(KindOf("membar.cta"), PtxBarrier::None);
}

TEST(PtxSyntax, EndsOnAnyText) {
  std::mt19937 Random(1);
  const llvm::StringRef Alphabet = "{};:@./* \n\t\v,%a1";
  for (unsigned Round = 0; Round < 20000; ++Round) {
    std::string Text(Random() % 16, ' ');
    for (char &Each : Text)
      Each = Alphabet[Random() % Alphabet.size()];
    for (const PtxStatement &Instruction : ptxInstructions(Text))
      ASSERT_FALSE(Instruction.Opcode.empty()) << Text;
  }
}
