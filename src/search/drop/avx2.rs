//! Four 64-bit boards in one AVX2 register, so that a position's moves are examined together.

use std::{
    arch::x86_64::*,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use super::bits::Lanes;

/// Four bitboards. Name this type only where [`is_available`] has returned true.
#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

/// Whether this processor has the instructions that [`Avx2`] uses.
pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

macro_rules! avx2 {
    ($code:expr) => {
        // SAFETY: the code touches no memory, and needs only the instruction sets that
        // `is_available` has found wherever this type is used.
        unsafe { $code }
    };
}

macro_rules! operator {
    ($name:ident, $method:ident, $instruction:ident) => {
        impl $name for Avx2 {
            type Output = Avx2;
            #[inline(always)]
            fn $method(self, other: Avx2) -> Avx2 {
                Avx2(avx2!($instruction(self.0, other.0)))
            }
        }
    };
}

operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);

impl Not for Avx2 {
    type Output = Avx2;
    #[inline(always)]
    fn not(self) -> Avx2 {
        self ^ Avx2::splat(u64::MAX)
    }
}

impl Lanes for Avx2 {
    type Bits = u64;
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(bits: u64) -> Avx2 {
        Avx2(avx2!(_mm256_set1_epi64x(bits as i64)))
    }
    #[inline(always)]
    fn from_fn(mut lane: impl FnMut() -> u64) -> Avx2 {
        Avx2(bytemuck::cast([lane(), lane(), lane(), lane()]))
    }
    #[inline(always)]
    fn lane(&self, index: usize) -> u64 {
        bytemuck::cast_ref::<_, [u64; 4]>(&self.0)[index % 4]
    }
    #[inline(always)]
    fn up(self, by: u32) -> Avx2 {
        Avx2(avx2!(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(by as i32))))
    }
    #[inline(always)]
    fn down(self, by: u32) -> Avx2 {
        Avx2(avx2!(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(by as i32))))
    }
    #[inline(always)]
    fn plus(self, other: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_add_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn minus(self, other: Avx2) -> Avx2 {
        Avx2(avx2!(_mm256_sub_epi64(self.0, other.0)))
    }
    #[inline(always)]
    fn if_zero(self) -> Avx2 {
        Avx2(avx2!(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256())))
    }
    #[inline(always)]
    fn zero_lanes(self) -> u32 {
        avx2!(_mm256_movemask_pd(_mm256_castsi256_pd(self.if_zero().0))) as u32
    }

    #[inline(always)]
    fn run<R>(code: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn with_avx2<R>(code: impl FnOnce() -> R) -> R {
            code()
        }
        avx2!(with_avx2(code))
    }
}
