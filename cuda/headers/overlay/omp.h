// OpenMP's commonest functions. nvcc finds them in GCC's omp.h, which Clang
// does not search; Clang's own is a package that is often not installed.
#if __has_include_next(<omp.h>)
#include_next <omp.h>
#elif !defined(__WARPTIDY_OMP_H)
#define __WARPTIDY_OMP_H
#ifdef __cplusplus
extern "C" {
#endif
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_num_procs(void);
int omp_in_parallel(void);
void omp_set_num_threads(int);
void omp_set_dynamic(int);
void omp_set_nested(int);
double omp_get_wtime(void);
#ifdef __cplusplus
}
#endif
#endif
