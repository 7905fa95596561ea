// The types and the commonest functions of cuDNN: tensors, convolution,
// activation, pooling and softmax. Values are those of cuDNN 9.
#pragma once
#include <cuda_runtime.h>

#define CUDNN_MAJOR 9
#define CUDNN_MINOR 0
#define CUDNN_PATCHLEVEL 0
#define CUDNN_VERSION 90000

typedef struct cudnnContext *cudnnHandle_t;

typedef enum {
  CUDNN_STATUS_SUCCESS = 0,
  CUDNN_STATUS_NOT_INITIALIZED = 1001,
  CUDNN_STATUS_LICENSE_ERROR = 1005,
  CUDNN_STATUS_BAD_PARAM = 2000,
  CUDNN_STATUS_NOT_SUPPORTED = 3000,
  CUDNN_STATUS_ARCH_MISMATCH = 3007,
  CUDNN_STATUS_INTERNAL_ERROR = 4000,
  CUDNN_STATUS_ALLOC_FAILED = 4003,
  CUDNN_STATUS_EXECUTION_FAILED = 5000,
  CUDNN_STATUS_INVALID_VALUE = 2001
} cudnnStatus_t;

typedef enum {
  CUDNN_DATA_FLOAT,
  CUDNN_DATA_DOUBLE,
  CUDNN_DATA_HALF,
  CUDNN_DATA_INT8,
  CUDNN_DATA_INT32
} cudnnDataType_t;

typedef enum { CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC } cudnnTensorFormat_t;

typedef enum { CUDNN_DEFAULT_MATH, CUDNN_TENSOR_OP_MATH } cudnnMathType_t;

typedef enum {
  CUDNN_NOT_PROPAGATE_NAN,
  CUDNN_PROPAGATE_NAN
} cudnnNanPropagation_t;

typedef enum {
  CUDNN_CONVOLUTION,
  CUDNN_CROSS_CORRELATION
} cudnnConvolutionMode_t;

typedef enum {
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_GEMM,
  CUDNN_CONVOLUTION_FWD_ALGO_DIRECT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT,
  CUDNN_CONVOLUTION_FWD_ALGO_FFT_TILING,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD,
  CUDNN_CONVOLUTION_FWD_ALGO_WINOGRAD_NONFUSED
} cudnnConvolutionFwdAlgo_t;

typedef enum {
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_0,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_1,
  CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT
} cudnnConvolutionBwdDataAlgo_t;

typedef enum {
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1,
  CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT
} cudnnConvolutionBwdFilterAlgo_t;

typedef enum {
  CUDNN_ACTIVATION_SIGMOID,
  CUDNN_ACTIVATION_RELU,
  CUDNN_ACTIVATION_TANH,
  CUDNN_ACTIVATION_CLIPPED_RELU,
  CUDNN_ACTIVATION_ELU,
  CUDNN_ACTIVATION_IDENTITY
} cudnnActivationMode_t;

typedef enum {
  CUDNN_POOLING_MAX,
  CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING,
  CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING
} cudnnPoolingMode_t;

typedef enum {
  CUDNN_SOFTMAX_FAST,
  CUDNN_SOFTMAX_ACCURATE,
  CUDNN_SOFTMAX_LOG
} cudnnSoftmaxAlgorithm_t;

typedef enum {
  CUDNN_SOFTMAX_MODE_INSTANCE,
  CUDNN_SOFTMAX_MODE_CHANNEL
} cudnnSoftmaxMode_t;

extern "C" {
#define __WARPTIDY_DESCRIPTOR(__Kind)                                          \
  typedef struct cudnn##__Kind##Struct *cudnn##__Kind##Descriptor_t;           \
  cudnnStatus_t cudnnCreate##__Kind##Descriptor(                               \
      cudnn##__Kind##Descriptor_t *);                                          \
  cudnnStatus_t cudnnDestroy##__Kind##Descriptor(cudnn##__Kind##Descriptor_t);
__WARPTIDY_DESCRIPTOR(Tensor)
__WARPTIDY_DESCRIPTOR(Filter)
__WARPTIDY_DESCRIPTOR(Convolution)
__WARPTIDY_DESCRIPTOR(Activation)
__WARPTIDY_DESCRIPTOR(Pooling)
#undef __WARPTIDY_DESCRIPTOR

size_t cudnnGetVersion(void);
const char *cudnnGetErrorString(cudnnStatus_t);
cudnnStatus_t cudnnCreate(cudnnHandle_t *);
cudnnStatus_t cudnnDestroy(cudnnHandle_t);
cudnnStatus_t cudnnSetStream(cudnnHandle_t, cudaStream_t);
cudnnStatus_t cudnnSetTensor4dDescriptor(cudnnTensorDescriptor_t,
                                         cudnnTensorFormat_t, cudnnDataType_t,
                                         int, int, int, int);
cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t,
                                         cudnnDataType_t, int, const int *,
                                         const int *);
cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t,
                                         cudnnDataType_t, cudnnTensorFormat_t,
                                         int, int, int, int);
cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t, int,
                                              int, int, int, int, int,
                                              cudnnConvolutionMode_t,
                                              cudnnDataType_t);
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t,
                                          cudnnMathType_t);
cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t, int);
cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t,
                                           cudnnActivationMode_t,
                                           cudnnNanPropagation_t, double);
cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t,
                                          cudnnPoolingMode_t,
                                          cudnnNanPropagation_t, int, int, int,
                                          int, int, int);
cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(
    cudnnConvolutionDescriptor_t, cudnnTensorDescriptor_t,
    cudnnFilterDescriptor_t, int *, int *, int *, int *);
cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(
    cudnnHandle_t, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t,
    cudnnConvolutionDescriptor_t, cudnnTensorDescriptor_t,
    cudnnConvolutionFwdAlgo_t, size_t *);
cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t, const void *,
                                      cudnnTensorDescriptor_t, const void *,
                                      cudnnFilterDescriptor_t, const void *,
                                      cudnnConvolutionDescriptor_t,
                                      cudnnConvolutionFwdAlgo_t, void *, size_t,
                                      const void *, cudnnTensorDescriptor_t,
                                      void *);
cudnnStatus_t cudnnConvolutionBackwardData(
    cudnnHandle_t, const void *, cudnnFilterDescriptor_t, const void *,
    cudnnTensorDescriptor_t, const void *, cudnnConvolutionDescriptor_t,
    cudnnConvolutionBwdDataAlgo_t, void *, size_t, const void *,
    cudnnTensorDescriptor_t, void *);
cudnnStatus_t cudnnConvolutionBackwardFilter(
    cudnnHandle_t, const void *, cudnnTensorDescriptor_t, const void *,
    cudnnTensorDescriptor_t, const void *, cudnnConvolutionDescriptor_t,
    cudnnConvolutionBwdFilterAlgo_t, void *, size_t, const void *,
    cudnnFilterDescriptor_t, void *);
cudnnStatus_t cudnnAddTensor(cudnnHandle_t, const void *,
                             cudnnTensorDescriptor_t, const void *,
                             const void *, cudnnTensorDescriptor_t, void *);
cudnnStatus_t cudnnActivationForward(cudnnHandle_t, cudnnActivationDescriptor_t,
                                     const void *, cudnnTensorDescriptor_t,
                                     const void *, const void *,
                                     cudnnTensorDescriptor_t, void *);
cudnnStatus_t cudnnPoolingForward(cudnnHandle_t, cudnnPoolingDescriptor_t,
                                  const void *, cudnnTensorDescriptor_t,
                                  const void *, const void *,
                                  cudnnTensorDescriptor_t, void *);
cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t, cudnnSoftmaxAlgorithm_t,
                                  cudnnSoftmaxMode_t, const void *,
                                  cudnnTensorDescriptor_t, const void *,
                                  const void *, cudnnTensorDescriptor_t,
                                  void *);
}
