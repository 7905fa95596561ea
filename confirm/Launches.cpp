#include "confirm/Launches.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warptidy {
namespace {

using namespace device;

/// How to choose what neither a user nor the witness gives.
struct Filling {
  int64_t Scalar;
  /// Of the number at that position in a buffer, for which \p Noise is random.
  int64_t (*Element)(uint64_t Index, uint64_t Noise);
  uint64_t BufferBytes = 1 << 20;
  /// Device variables that start at zero stay so.
  bool KeepsVariables = false;
};

uint64_t scrambled(uint64_t Index) {
  return xxh3_64bits(
      ArrayRef(reinterpret_cast<uint8_t *>(&Index), sizeof Index));
}

constexpr Filling Zeros = {256, [](uint64_t, uint64_t) -> int64_t { return 0; },
                           4 << 20, true};

// Data is often an index or a count, so small numbers come first.
constexpr Filling Fillings[] = {
    {16, [](uint64_t, uint64_t N) -> int64_t { return 1 + N % 15; }},
    {2, [](uint64_t I, uint64_t) -> int64_t { return I; }},
    {1024, [](uint64_t, uint64_t N) -> int64_t { return N % 256; }, 16 << 20},
    {1, [](uint64_t, uint64_t) -> int64_t { return 1; }},
    Zeros,
    {64, [](uint64_t I, uint64_t) -> int64_t { return 64 * I; }},
    {0, [](uint64_t, uint64_t N) -> int64_t { return N % 2; }},
    {32, [](uint64_t, uint64_t N) -> int64_t { return int32_t(N); }}};

void store(std::string &Bytes, uint64_t Start, const Member &Field,
           long double Number) {
  uint64_t Bits = Number < 0 ? uint64_t(int64_t(Number)) : uint64_t(Number);
  if (Field.Kind == Member::Boolean)
    Bits = Number != 0;
  else if (Field.Kind == Member::Real)
    Bits = Field.Size == sizeof(float) ? bit_cast<uint32_t>(float(Number))
                                       : bit_cast<uint64_t>(double(Number));
  std::memcpy(&Bytes[Start + Field.Offset], &Bits, Field.Size);
}

class Maker {
public:
  Maker(const LaunchDescription &Given, const Filling &Rest)
      : Given(Given), Rest(Rest) {}

  LaunchData make(const Signature &Takes) {
    Data = {Given.Grid,
            Given.Block,
            Given.BlockIndex,
            Given.SharedBytes,
            {},
            {},
            {},
            {},
            "made-up input",
            true,
            /*Race=*/""};
    for (const Input &Each : Takes.Parameters)
      Data.Arguments.push_back(single(Each));
    for (const Input &Each : Takes.Variables) {
      const GivenValue *Wanted = lookUp(Each.Name);
      if (!Wanted && (Each.IsInitialised || Rest.KeepsVariables))
        continue;
      Blob Value = Each.Size == Each.Element.Size
                       ? single(Each)
                       : array(Each.Element, Each.Name, Wanted, 1);
      Value.Size = Each.Size;
      Value.Symbol = Each.Symbol;
      Data.Buffers.push_back(std::move(Value));
    }
    addViews(Takes, Data);
    return std::move(Data);
  }

  /// The first of the given values that was not used, and why.
  Error complaint() const {
    for (const auto &[Name, Value] : Given.Arguments)
      if (const auto Use = Used.find(Name); Use == Used.end())
        return createStringError(Value.Where + ": '" + Given.Kernel +
                                 "' has no parameter or variable '" + Name +
                                 "'");
      else if (Use->second != Value.IsBuffer)
        return createStringError(Value.Where + ": '" + Name + "' needs " +
                                 (Use->second ? "a buffer" : "a number"));
    return Error::success();
  }

private:
  static constexpr unsigned DeepestPointer = 2;
  static constexpr uint64_t PatternBytes = 32 << 10, MostInPattern = 1024;

  const GivenValue *lookUp(const std::string &Name) const {
    const auto Found = Given.Arguments.find(Name);
    return Found == Given.Arguments.end() ? nullptr : &Found->second;
  }

  Blob single(const Input &Whole) {
    Blob Value{Whole.Size, std::string(Whole.Size, '\0')};
    for (const auto &[Field, Pointee] :
         zip(Whole.Element.Members, Whole.Element.Pointees)) {
      const std::string Name = Whole.Name + Field.Name;
      const GivenValue *Wanted = lookUp(Name);
      if (Field.Kind == Member::Address) {
        Value.Pointers.push_back(buffer(Field.Offset, Pointee, Name, 1));
        continue;
      }
      Used[Name] = false;
      store(Value.Bytes, 0, Field,
            Wanted && !Wanted->IsBuffer ? Wanted->Numbers.front()
                                        : Rest.Scalar);
    }
    return Value;
  }

  /// Only the pattern: the caller gives it a size.
  Blob array(const Layout &Element, const std::string &Name,
             const GivenValue *Wanted, unsigned Depth) {
    Used[Name] = true;
    if (Wanted && Wanted->Numbers.empty())
      return {Wanted->Bytes.size(), Wanted->Bytes};
    const uint64_t Count =
        Wanted ? divideCeil(Wanted->Numbers.size(),
                            std::max<size_t>(Element.Members.size(), 1))
               : std::clamp<uint64_t>(bit_floor(PatternBytes / Element.Size), 1,
                                      MostInPattern);
    Blob Value{Count * Element.Size, std::string(Count * Element.Size, '\0')};
    for (const auto &[Position, Field, Pointee] :
         enumerate(Element.Members, Element.Pointees)) {
      if (Field.Kind != Member::Address) {
        for (uint64_t I = 0, Index = Position; I < Count;
             ++I, Index += Element.Members.size())
          store(Value.Bytes, I * Element.Size, Field,
                Wanted
                    ? Wanted->Numbers[Index % Wanted->Numbers.size()]
                    : Rest.Element(
                          Index, scrambled(Data.Buffers.size() << 32 | Index)));
      } else if (Depth < DeepestPointer && Data.Buffers.size() < 64) {
        const Pointer Shared =
            buffer(Field.Offset, Pointee, Name + "[0]" + Field.Name, Depth + 1);
        for (uint64_t I = 0; I < Count; ++I)
          Value.Pointers.push_back(
              {Shared.At + I * Element.Size, Shared.Buffer, Shared.Offset});
      }
    }
    return Value;
  }

  Pointer buffer(uint64_t At, const DIType *Pointee, const std::string &Name,
                 unsigned Depth) {
    const Layout Element = layoutOf(Pointee);
    const GivenValue *Wanted = lookUp(Name);
    Blob Value = array(Element, Name, Wanted, Depth);
    // Made-up input may send a stencil before the start.
    const uint64_t Before = Wanted ? 0 : 16 * Value.Bytes.size();
    if (!Wanted)
      Value.Size = 2 * Before + Rest.BufferBytes;
    else if (Wanted->Count)
      Value.Size = Wanted->Count * Element.Size;
    Data.Buffers.push_back(std::move(Value));
    return {At, Data.Buffers.size() - 1, Before};
  }

  const LaunchDescription &Given;
  const Filling &Rest;
  LaunchData Data;
  /// Whether each name stood for a buffer.
  std::map<std::string, bool> Used;
};

} // namespace

Expected<LaunchData> realise(const LaunchDescription &Given,
                             const Signature &Takes) {
  Maker Builder(Given, Fillings[0]);
  LaunchData Data = Builder.make(Takes);
  if (Error Wrong = Builder.complaint())
    return Wrong;
  Data.Origin = "the launch at " + Given.Where;
  Data.IsMadeUp = false;
  return Data;
}

LaunchDescription describeWitness(const Claim &Witness,
                                  const Signature &Takes) {
  LaunchDescription Known{Takes.Name, ""};
  Known.Block = {Witness.Block.X, Witness.Block.Y, Witness.Block.Z};
  Known.SharedBytes = Witness.SharedBytes;
  // A finding that needed no execution holds for any block.
  if (Witness.Symbol.empty())
    Known.Block = {2 * WarpSize, 1, 1};
  for (const auto &[Name, Number] : Witness.Inputs)
    if (StringRef(Name).starts_with("blockIdx."))
      Known.BlockIndex[Name.back() - 'x'] = Number;
    else if (StringRef(Name).starts_with("gridDim."))
      Known.Grid[Name.back() - 'x'] = Number;
    else
      Known.Arguments[Name] = {{static_cast<long double>(Number)}};
  for (auto [Extent, Index] : zip(Known.Grid, Known.BlockIndex))
    Extent = std::max(Extent, Index + 1);
  return Known;
}

std::vector<LaunchData> makeUpLaunches(const Claim &Witness,
                                       const Signature &Takes) {
  LaunchDescription Known = describeWitness(Witness, Takes);
  // The tickets and flags of a grid order nothing unless they start at zero.
  if (Witness.Kind == Question::RaceAcrossBlocks)
    return {Maker(Known, Zeros).make(Takes)};
  std::vector<LaunchData> Launches;
  // A large number in a witness mostly stands for any, and makes a slow run.
  LaunchDescription Modest = Known;
  if (std::erase_if(Modest.Arguments, [](const auto &Each) {
        return Each.second.Numbers.front() > 256;
      }))
    Launches.push_back(Maker(Modest, Fillings[0]).make(Takes));
  for (const Filling &Rest : Fillings)
    Launches.push_back(Maker(Known, Rest).make(Takes));
  // The witness's sizes may suit only data that none of these has.
  if (!std::exchange(Known.Arguments, {}).empty())
    for (const Filling &Rest : ArrayRef(Fillings).take_front(3))
      Launches.push_back(Maker(Known, Rest).make(Takes));
  return Launches;
}

std::vector<LaunchData> makeUpVariedLaunches(const Claim &Witness,
                                             const Signature &Takes) {
  // Such a finding rests on no data.
  if (Witness.Kind == Question::RaceAcrossBlocks)
    return makeUpLaunches(Witness, Takes);
  LaunchDescription Known = describeWitness(Witness, Takes);
  Known.Arguments.clear();
  std::vector<LaunchData> Launches;
  // The last filling crashes any kernel that takes its data for an index.
  for (const Filling &Rest : ArrayRef(Fillings).drop_back())
    Launches.push_back(Maker(Known, Rest).make(Takes));
  return Launches;
}

} // namespace warptidy
