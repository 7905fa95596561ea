// Carries plain data from a worker to its parent as MessagePack, which keeps
// bytes that are not UTF-8. Both ends are the same program.

#ifndef WARPTIDY_PIPELINE_CHECK_WIRE_H
#define WARPTIDY_PIPELINE_CHECK_WIRE_H

#include "cuda/Dim3.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include <map>
#include <ranges>

namespace warptidy {
namespace wire {

template <typename T> auto fieldsOf(T &Value) {
  if constexpr (std::is_same_v<std::remove_const_t<T>, Dim3>)
    return std::tie(Value.X, Value.Y, Value.Z);
  else if constexpr (requires { Value.second; })
    return std::tie(Value.first, Value.second);
  else
    return T::fields(Value);
}

/// A map's own value type has a constant key.
template <typename T> struct Element {
  using Type = T::value_type;
};
template <typename K, typename V> struct Element<std::map<K, V>> {
  using Type = std::pair<K, V>;
};

template <typename T> void write(llvm::msgpack::Writer &Out, const T &Value) {
  if constexpr (std::is_scalar_v<T>) {
    Out.write(static_cast<uint64_t>(Value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    Out.write(llvm::StringRef(Value));
  } else if constexpr (std::ranges::range<T>) {
    Out.writeArraySize(Value.size());
    for (const auto &Item : Value)
      write(Out, Item);
  } else {
    std::apply([&](const auto &...Field) { (write(Out, Field), ...); },
               fieldsOf(Value));
  }
}

inline llvm::msgpack::Object next(llvm::msgpack::Reader &In) {
  llvm::msgpack::Object Item;
  llvm::cantFail(In.read(Item));
  return Item;
}

template <typename T> void read(llvm::msgpack::Reader &In, T &Value) {
  if constexpr (std::is_scalar_v<T>) {
    Value = static_cast<T>(next(In).UInt);
  } else if constexpr (std::is_same_v<T, std::string>) {
    Value = next(In).Raw.str();
  } else if constexpr (std::ranges::range<T>) {
    for (size_t Left = next(In).Length; Left > 0; --Left) {
      typename Element<T>::Type Item;
      read(In, Item);
      Value.insert(Value.end(), std::move(Item));
    }
  } else {
    std::apply([&](auto &...Field) { (read(In, Field), ...); },
               fieldsOf(Value));
  }
}

} // namespace wire

template <typename T> std::string encode(const T &Value) {
  std::string Bytes;
  llvm::raw_string_ostream Stream(Bytes);
  llvm::msgpack::Writer Out(Stream);
  wire::write(Out, Value);
  return Bytes;
}

template <typename T> T decode(llvm::StringRef Bytes) {
  llvm::msgpack::Reader In(Bytes);
  T Value;
  wire::read(In, Value);
  return Value;
}

} // namespace warptidy

#endif
