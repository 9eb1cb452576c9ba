package mpi.internal.data;

/** The loops of {@code b[i] = a[i] op b[i]}. Both arrays start at 0, because only then does the JIT vectorize them. */
final class Kernels {
    private Kernels() {}

    static void combine(Operator operator, int[] a, int[] b, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    b[i] += a[i];
                }
            }
            case PROD -> {
                for (int i = 0; i < count; i++) {
                    b[i] *= a[i];
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            case BAND -> {
                for (int i = 0; i < count; i++) {
                    b[i] &= a[i];
                }
            }
            case BOR -> {
                for (int i = 0; i < count; i++) {
                    b[i] |= a[i];
                }
            }
            case BXOR -> {
                for (int i = 0; i < count; i++) {
                    b[i] ^= a[i];
                }
            }
            case LAND, LOR, LXOR -> {
                for (int i = 0; i < count; i++) {
                    b[i] = operator.logical(a[i] != 0, b[i] != 0) ? 1 : 0;
                }
            }
            default -> throw new IllegalArgumentException(operator.name());
        }
    }

    static void combine(Operator operator, long[] a, long[] b, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    b[i] += a[i];
                }
            }
            case PROD -> {
                for (int i = 0; i < count; i++) {
                    b[i] *= a[i];
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            case BAND -> {
                for (int i = 0; i < count; i++) {
                    b[i] &= a[i];
                }
            }
            case BOR -> {
                for (int i = 0; i < count; i++) {
                    b[i] |= a[i];
                }
            }
            case BXOR -> {
                for (int i = 0; i < count; i++) {
                    b[i] ^= a[i];
                }
            }
            case LAND, LOR, LXOR -> {
                for (int i = 0; i < count; i++) {
                    b[i] = operator.logical(a[i] != 0, b[i] != 0) ? 1 : 0;
                }
            }
            default -> throw new IllegalArgumentException(operator.name());
        }
    }

    static void combine(Operator operator, float[] a, float[] b, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    b[i] += a[i];
                }
            }
            case PROD -> {
                for (int i = 0; i < count; i++) {
                    b[i] *= a[i];
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            default -> throw new IllegalArgumentException(operator.name());
        }
    }

    static void combine(Operator operator, double[] a, double[] b, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    b[i] += a[i];
                }
            }
            case PROD -> {
                for (int i = 0; i < count; i++) {
                    b[i] *= a[i];
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            default -> throw new IllegalArgumentException(operator.name());
        }
    }

    static void multiplyComplex(float[] a, float[] b, int count) {
        for (int i = 0; i < count; i += 2) {
            float real = a[i] * b[i] - a[i + 1] * b[i + 1];
            b[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
            b[i] = real;
        }
    }

    static void multiplyComplex(double[] a, double[] b, int count) {
        for (int i = 0; i < count; i += 2) {
            double real = a[i] * b[i] - a[i + 1] * b[i + 1];
            b[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
            b[i] = real;
        }
    }
}
