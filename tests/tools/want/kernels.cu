// A kernel for each question. With FIXED, each has the change of the source that isel suggests.
#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE extern "C" __attribute__((device))
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#ifdef FIXED
#define CHANGED(before, after) after
#else
#define CHANGED(before, after) before
#endif
#define RESTRICT CHANGED(, __restrict__)
#define SPACE(number) CHANGED(, __attribute__((address_space(number))))
typedef _Float16 half2 __attribute__((ext_vector_type(2)));

KERNEL axpy(float a, float *x) { x[0] = a * x[1] + x[2]; }

KERNEL rounded(float a, float *x) { x[0] = CHANGED(__nvvm_mul_rn_f(a, x[1]) + x[2], __builtin_fmaf(a, x[1], x[2])); }

KERNEL scale(const float *RESTRICT x, float *y) {
  y[THREAD] = 1;
  y[THREAD + 32] = x[THREAD];
}

KERNEL gather(const float *const *rows, float *y) { y[THREAD] = CHANGED(*rows[THREAD], __nvvm_ldg_f(rows[THREAD])); }

KERNEL copy4(const float *x, float *y) {
  x = CHANGED(x, (const float *)__builtin_assume_aligned(x, 16));
  y = CHANGED(y, (float *)__builtin_assume_aligned(y, 16));
  int i = 4 * THREAD;
  float a = x[i], b = x[i + 1], c = x[i + 2], d = x[i + 3];
  y[i] = a, y[i + 1] = b, y[i + 2] = c, y[i + 3] = d;
}

KERNEL interleaved(const float *RESTRICT x, float *RESTRICT y) {
  x = (const float *)__builtin_assume_aligned(x, 8);
  y[0] = x[0];
  y[7] = x[1];
}

KERNEL strided(float *x, int stride) { x[THREAD * stride] = 0; }

KERNEL quotient(float *x) { x[0] = x[1] / x[2]; }

KERNEL root(float *x) { x[0] = __builtin_sqrtf(x[1]); }

KERNEL inverse_root(float *x) { x[0] = 1 / __builtin_sqrtf(x[1]); }

KERNEL halves(_Float16 *x) {
  CHANGED((x[0] += x[20], x[9] += x[31]), ((half2 *)x)[0] += ((half2 *)x)[10]);
}

KERNEL through_table(float **rows) { *(SPACE(1) float *)rows[THREAD] = 1; }

DEVICE __attribute__((noinline)) float tile_corner(const float *tile) { return *(SPACE(3) const float *)tile; }
