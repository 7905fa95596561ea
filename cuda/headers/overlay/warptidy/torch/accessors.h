// PyTorch's views of a tensor's elements, which kernels index.
#pragma once

namespace at {
template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class TensorAccessor {
  T *data_;
  const Index *sizes_, *strides_;

  C10_HOST_DEVICE T &__at(T *place, std::true_type) const { return *place; }
  C10_HOST_DEVICE TensorAccessor<T, N - 1, Traits, Index>
  __at(T *place, std::false_type) const {
    return {place, sizes_ + 1, strides_ + 1};
  }

public:
  C10_HOST_DEVICE TensorAccessor(T *data, const Index *sizes,
                                 const Index *strides)
      : data_(data), sizes_(sizes), strides_(strides) {}
  C10_HOST_DEVICE Index size(Index axis) const { return sizes_[axis]; }
  C10_HOST_DEVICE Index stride(Index axis) const { return strides_[axis]; }
  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE decltype(auto) operator[](Index at) const {
    return __at(data_ + strides_[0] * at,
                std::integral_constant<bool, N == 1>());
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
class GenericPackedTensorAccessor {
  T *data_;
  Index sizes_[N], strides_[N];

public:
  template <class From>
  GenericPackedTensorAccessor(T *, const From *sizes, const From *strides);
  C10_HOST_DEVICE Index size(Index axis) const { return sizes_[axis]; }
  C10_HOST_DEVICE Index stride(Index axis) const { return strides_[axis]; }
  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE decltype(auto) operator[](Index at) const {
    return TensorAccessor<T, N, Traits, Index>(data_, sizes_, strides_)[at];
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = PackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = PackedTensorAccessor<T, N, Traits, int64_t>;
} // namespace at
