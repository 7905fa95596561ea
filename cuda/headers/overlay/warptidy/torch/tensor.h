// PyTorch's tensors, as far as a launch needs them: their sizes and their typed
// pointers. Any other member or function is opaque.
#pragma once

namespace c10 {
#if __cplusplus >= 201703L
using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
#endif

template <class T> struct ArrayRef : __warptidy_opaque::Members {
  ArrayRef();
  ArrayRef(const T &);
  ArrayRef(std::initializer_list<T>);
  ArrayRef(const std::vector<T> &);
  ArrayRef(const T *, size_t);
  const T &operator[](size_t) const;
  const T *begin() const;
  const T *end() const;
  const T *data() const;
  const T &back() const;
  size_t size() const;
  std::vector<T> vec() const;
  bool operator==(ArrayRef) const;
  bool operator!=(ArrayRef) const;
};
using IntArrayRef = ArrayRef<int64_t>;
using DeviceIndex = int8_t;
enum class DeviceType : int8_t { CPU, CUDA, HIP, XLA, MPS, Meta, PrivateUse1 };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
} // namespace c10

namespace at {
struct Tensor : __warptidy_opaque::Members {
  int64_t size(int64_t axis) const;
  int64_t stride(int64_t axis) const;
  IntArrayRef sizes() const;
  IntArrayRef strides() const;
  int64_t dim() const;
  int64_t ndimension() const;
  int64_t numel() const;
  int64_t element_size() const;
  int64_t itemsize() const;
  size_t nbytes() const;
  DeviceIndex get_device() const;
  ScalarType scalar_type() const;
  bool defined() const;
  bool is_cuda() const;

  template <class T = void> T *data() const;
  template <class T = void> T *data_ptr() const;
  template <class T = void> T *mutable_data_ptr() const;
  template <class T = void> const T *const_data_ptr() const;
  template <class T> T item() const;
  __warptidy_opaque::Opaque item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

#define __WARPTIDY_GIVES_TENSOR(name) Tensor name(__WARPTIDY_OPERANDS_4) const;
  __WARPTIDY_GIVES_TENSOR(clone)
  __WARPTIDY_GIVES_TENSOR(contiguous)
  __WARPTIDY_GIVES_TENSOR(cpu)
  __WARPTIDY_GIVES_TENSOR(cuda)
  __WARPTIDY_GIVES_TENSOR(detach)
  __WARPTIDY_GIVES_TENSOR(expand)
  __WARPTIDY_GIVES_TENSOR(fill_)
  __WARPTIDY_GIVES_TENSOR(flatten)
  __WARPTIDY_GIVES_TENSOR(index)
  __WARPTIDY_GIVES_TENSOR(narrow)
  __WARPTIDY_GIVES_TENSOR(new_empty)
  __WARPTIDY_GIVES_TENSOR(new_full)
  __WARPTIDY_GIVES_TENSOR(new_ones)
  __WARPTIDY_GIVES_TENSOR(new_zeros)
  __WARPTIDY_GIVES_TENSOR(permute)
  __WARPTIDY_GIVES_TENSOR(reshape)
  __WARPTIDY_GIVES_TENSOR(select)
  __WARPTIDY_GIVES_TENSOR(slice)
  __WARPTIDY_GIVES_TENSOR(squeeze)
  __WARPTIDY_GIVES_TENSOR(sum)
  __WARPTIDY_GIVES_TENSOR(t)
  __WARPTIDY_GIVES_TENSOR(to)
  __WARPTIDY_GIVES_TENSOR(toType)
  __WARPTIDY_GIVES_TENSOR(transpose)
  __WARPTIDY_GIVES_TENSOR(unsqueeze)
  __WARPTIDY_GIVES_TENSOR(view)
  __WARPTIDY_GIVES_TENSOR(view_as)
  __WARPTIDY_GIVES_TENSOR(zero_)
#undef __WARPTIDY_GIVES_TENSOR
  Tensor operator[](__warptidy_opaque::Operand) const;
  Tensor operator-() const;
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

#define __WARPTIDY_ARITHMETIC(op)                                              \
  template <class T> Tensor operator op(const Tensor &, const T &);            \
  Tensor operator op(double, const Tensor &);                                  \
  template <class T> Tensor &operator op## = (const Tensor &, const T &);
__WARPTIDY_ARITHMETIC(+)
__WARPTIDY_ARITHMETIC(-)
__WARPTIDY_ARITHMETIC(*)
__WARPTIDY_ARITHMETIC(/)
#undef __WARPTIDY_ARITHMETIC

Tensor arange(__WARPTIDY_OPERANDS_12);
Tensor empty(__WARPTIDY_OPERANDS_12);
Tensor empty_like(__WARPTIDY_OPERANDS_12);
Tensor empty_strided(__WARPTIDY_OPERANDS_12);
Tensor from_blob(__WARPTIDY_OPERANDS_12);
Tensor full(__WARPTIDY_OPERANDS_12);
Tensor full_like(__WARPTIDY_OPERANDS_12);
Tensor ones(__WARPTIDY_OPERANDS_12);
Tensor ones_like(__WARPTIDY_OPERANDS_12);
Tensor zeros(__WARPTIDY_OPERANDS_12);
Tensor zeros_like(__WARPTIDY_OPERANDS_12);
} // namespace at

namespace torch {
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt,
                kInt64 = kLong, kFloat16 = kHalf, kFloat32 = kFloat,
                kFloat64 = kDouble, kU8 = kByte, kI8 = kChar, kI32 = kInt,
                kI64 = kLong, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;
} // namespace torch
