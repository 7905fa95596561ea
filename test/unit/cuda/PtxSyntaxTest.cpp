#include "cuda/PtxSyntax.h"
#include <gmock/gmock.h>
#include <random>

using namespace warptidy;
using testing::ElementsAre;

TEST(PtxSyntax, KeepsInstructionsAndDropsTheRest) {
  const auto Parsed = parsePtx("{\n\t.reg .pred p; // a; comment\nagain: "
                               "@!p shfl.sync.down.b32 r|p, %1, 16, 31, -1;}");
  ASSERT_EQ(Parsed.size(), 1U);
  EXPECT_TRUE(Parsed[0].Predicated);
  EXPECT_THAT(Parsed[0].Opcode, ElementsAre("shfl", "sync", "down", "b32"));
  EXPECT_THAT(Parsed[0].Operands, ElementsAre("r|p", "%1", "16", "31", "-1"));
  EXPECT_FALSE(Parsed[0].lacksMask());
  EXPECT_TRUE(parsePtx("vote.ballot.b32 %0, p")[0].lacksMask());
}

TEST(PtxSyntax, EndsOnAnyText) {
  std::mt19937 Random(1);
  const llvm::StringRef Alphabet = "{};:@./ \n\t\v,%a1";
  for (unsigned Round = 0; Round < 20000; ++Round) {
    std::string Text(Random() % 16, ' ');
    for (char &Each : Text)
      Each = Alphabet[Random() % Alphabet.size()];
    for (const PtxInstruction &Instruction : parsePtx(Text))
      ASSERT_FALSE(Instruction.Opcode.empty()) << Text;
  }
}
