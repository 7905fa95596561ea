// RUN: env WARPTIDY_DUMP=shift warptidy check --cuda-path none --block 64 --checks=-cuda-unwritten-shared %s 2>&1 | FileCheck %s --check-prefix=DUMP
// RUN: env WARPTIDY_WHY=7,9 warptidy check --cuda-path none --block 64 --checks=-cuda-unwritten-shared %s 2>&1 | FileCheck %s --check-prefix=WHY

__global__ void shift(int *out, int n) {
  __shared__ int cell[65];
  if (threadIdx.x < n)
    cell[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = cell[threadIdx.x + 1];
}

// DUMP:      trace of shift in a block of 64
// DUMP-NEXT: line 7: write of 4 bytes at &cell + {0, 4, ..., 252}, by 64 of threads 0..63, if {{.*}}less(n
// DUMP-NEXT: line 8: block barrier, by 64 of threads 0..63
// DUMP-NEXT: line 9: read of 4 bytes at &cell + {4, 8, ..., 256}

// WHY:      line 7: write
// WHY-NEXT: line 9: read
// WHY-NEXT:   a barrier, or code that may hold one, lies between them
// WHY-NEXT: line 7: write
// WHY-NEXT: line 9: write
// WHY-NEXT:   they are in different objects
