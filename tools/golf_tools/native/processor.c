// Which build this processor can run: 0 is the plainest. On x86-64, 1 has AVX2 and 2 has AVX-512.

#ifdef __x86_64__
#include <cpuid.h>

static int has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

int processor_level(void) {
    unsigned a, b, c, d, saved, unused;
    if (!__get_cpuid(0x80000001, &a, &b, &c, &d) || !has_all(c, bit_LZCNT)) return 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE)) return 0;
    // The system must save the wide registers too, when it switches threads.
    __asm__("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
    if (!has_all(saved, 0x6) || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return 0;
    if (!has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) return 0;
    unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
    return has_all(saved, 0xe6) && has_all(b, avx512) ? 2 : 1;
}
#else
int processor_level(void) { return 0; }
#endif
