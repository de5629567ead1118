//! Runs hot code with the bit-counting and vector instructions that a portable build cannot assume.

/// Calls `work`, compiled for this processor as far as it is inlined.
#[inline(always)]
pub(super) fn fast<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("avx2")
    {
        #[target_feature(enable = "popcnt,bmi1,avx2")]
        fn with_more_instructions<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: these features were just detected.
        return unsafe { with_more_instructions(work) };
    }
    work()
}
