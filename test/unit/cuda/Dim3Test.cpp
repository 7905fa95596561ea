#include "cuda/Dim3.h"
#include <gmock/gmock.h>

using namespace warptidy;
using testing::HasSubstr;

static std::string parsed(llvm::StringRef Text) {
  llvm::Expected<Dim3> Shape = parseBlockShape(Text);
  return Shape ? Shape->str() : llvm::toString(Shape.takeError());
}

TEST(Dim3, ReadsOneToThreeExtents) {
  EXPECT_EQ(parsed("256"), "256");
  EXPECT_EQ(parsed("16, 8"), "16x8");
  EXPECT_EQ(parsed("8,1,2"), "8x1x2");
}

TEST(Dim3, NamesWhatIsWrong) {
  for (const char *Text : {"", "0", "16x16", "1,2,3,4", "-4", "8,"})
    EXPECT_THAT(parsed(Text), HasSubstr("is not a block shape")) << Text;
  EXPECT_THAT(parsed("64,32"), HasSubstr("more than 1024 threads"));
  EXPECT_THAT(parsed("65536,65536"), HasSubstr("more than 1024 threads"));
}
