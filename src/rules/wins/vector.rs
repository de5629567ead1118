//! The few operations that the kernel needs, for each instruction set.

/// The size of the largest tile.
pub(super) const MAX_WORDS: usize = 16;

/// An instruction set. Holding a value of the type shows that the processor has it.
pub(super) trait Vector: Copy {
    /// A stretch of bits that fits in registers.
    type Tile: bytemuck::Pod;
    const BITS: usize = 8 * size_of::<Self::Tile>();

    /// The tile that begins at bit `at` of `words`.
    fn load(self, words: &[u64], at: usize) -> Self::Tile;
    fn and(self, a: Self::Tile, b: Self::Tile) -> Self::Tile;
    fn is_zero(self, tile: Self::Tile) -> bool;
}

/// An instruction set chosen at run time.
#[derive(Clone, Copy, Debug)]
pub(super) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Backend {
    /// Those that this processor has, the fastest last.
    pub fn available() -> impl Iterator<Item = Backend> {
        let all = std::iter::once(Backend::Portable);
        #[cfg(target_arch = "x86_64")]
        let all = all.chain(avx2::Avx2::detect().map(Backend::Avx2));
        all
    }

    pub fn fastest() -> Backend {
        Backend::available().last().unwrap_or(Backend::Portable)
    }
}

/// Plain words, which the compiler may put in the vectors that every processor of the target has.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Vector for Portable {
    type Tile = [u64; 8];

    #[inline(always)]
    fn load(self, words: &[u64], at: usize) -> Self::Tile {
        let (words, shift) = (&words[at / 64..][..9], at % 64);
        std::array::from_fn(|i| words[i] >> shift | words[i + 1] << 1 << (63 - shift))
    }

    #[inline(always)]
    fn and(self, a: Self::Tile, b: Self::Tile) -> Self::Tile {
        std::array::from_fn(|i| a[i] & b[i])
    }

    #[inline(always)]
    fn is_zero(self, tile: Self::Tile) -> bool {
        tile.iter().fold(0, |any, word| any | word) == 0
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) mod avx2 {
    use std::arch::x86_64::*;

    use super::Vector;

    /// Only `detect` makes one.
    #[derive(Clone, Copy, Debug)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Avx2> {
            is_x86_feature_detected!("avx2").then_some(Avx2(()))
        }
    }

    impl Vector for Avx2 {
        type Tile = [__m256i; 4];

        #[inline(always)]
        fn load(self, words: &[u64], at: usize) -> Self::Tile {
            let (words, shift) = (words[at / 64..at / 64 + 17].as_ptr(), (at % 64) as i64);
            // SAFETY: `self` shows that the processor has AVX2. The last load reads words 13 to 16
            // of the 17 just sliced, and the loads need no alignment.
            unsafe {
                // A shift by 64 gives 0, as is needed when `at` begins a word.
                let (down, up) = (_mm256_set1_epi64x(shift), _mm256_set1_epi64x(64 - shift));
                let mut tile = [_mm256_setzero_si256(); 4];
                for (i, part) in tile.iter_mut().enumerate() {
                    let low = _mm256_loadu_si256(words.add(4 * i).cast());
                    let high = _mm256_loadu_si256(words.add(4 * i + 1).cast());
                    *part =
                        _mm256_or_si256(_mm256_srlv_epi64(low, down), _mm256_sllv_epi64(high, up));
                }
                tile
            }
        }

        #[inline(always)]
        fn and(self, mut a: Self::Tile, b: Self::Tile) -> Self::Tile {
            for (a, b) in a.iter_mut().zip(b) {
                // SAFETY: `self` shows that the processor has AVX2.
                *a = unsafe { _mm256_and_si256(*a, b) };
            }
            a
        }

        #[inline(always)]
        fn is_zero(self, [a, b, c, d]: Self::Tile) -> bool {
            // SAFETY: `self` shows that the processor has AVX2.
            unsafe {
                let any = _mm256_or_si256(_mm256_or_si256(a, b), _mm256_or_si256(c, d));
                _mm256_testz_si256(any, any) != 0
            }
        }
    }
}
