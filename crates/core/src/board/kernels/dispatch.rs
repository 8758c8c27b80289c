//! Choosing the kernels at run time, once a search rather than once a call.
//!
//! A routine is written once, as a generic `#[inline(always)]` body. [`per_isa!`] wraps it in one
//! `#[target_feature]` function for each instruction set, into which the kernels inline. A body
//! must recurse through its shim, and anything that is not inlined into a shim (a sort, a closure)
//! is compiled for the baseline CPU, with every intrinsic in it a function call.

use std::fmt;

#[cfg(target_arch = "aarch64")]
use super::Neon;
use super::Portable;
#[cfg(target_feature = "simd128")]
use super::Simd128;
#[cfg(target_arch = "x86_64")]
use super::{Avx2, Avx512};

/// The instruction set to search with. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cpu {
    /// The fastest that this CPU has.
    #[default]
    Auto,
    /// AVX-512 F, DQ, CD, BW and VL, on x86-64.
    Avx512,
    /// AVX2 with BMI1, BMI2 and FMA, on x86-64.
    Avx2,
    /// NEON, on 64-bit ARM.
    Neon,
    /// Plain integer code, for any CPU.
    Portable,
    /// 128-bit vectors, in a build for WebAssembly with `-C target-feature=+simd128`.
    Simd128,
}

// Not derived with clap, whose trait would then be part of the public API.
impl Cpu {
    /// The ones that the program can be asked for.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Auto, Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    #[doc(hidden)]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
            Self::Simd128 => "simd128",
        }
    }

    #[doc(hidden)]
    pub fn from_name(name: &str) -> Result<Self, &'static str> {
        let named = Self::ALL.into_iter().find(|cpu| cpu.name().eq_ignore_ascii_case(name));
        named.ok_or("expected auto, avx512, avx2, neon or portable")
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An instruction set that this CPU lacks.
#[derive(Debug, thiserror::Error)]
#[error("this CPU cannot run the {0} kernels; it can run: {names}", names = available_names())]
pub struct UnsupportedCpu(Cpu);

fn available_names() -> String {
    Isa::available().map(|isa| isa.cpu().to_string()).collect::<Vec<_>>().join(", ")
}

/// Kernels that this CPU is known to run.
#[derive(Clone, Copy, Debug)]
pub enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(Simd128),
    Portable(Portable),
}

impl Isa {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128(Simd128)),
            Some(Self::Portable(Portable)),
        ];
        detected.into_iter().flatten()
    }

    pub fn select(cpu: Cpu) -> Result<Self, UnsupportedCpu> {
        Self::available().find(|isa| cpu == Cpu::Auto || isa.cpu() == cpu).ok_or(UnsupportedCpu(cpu))
    }

    pub fn cpu(self) -> Cpu {
        fn cpu_of<K: super::Kernels>(_: K) -> Cpu {
            K::CPU
        }
        with_kernels!(self, k => cpu_of(k))
    }
}

/// Evaluates an expression with `$k` bound to the token inside a [`Isa`].
#[macro_export]
macro_rules! with_kernels {
    ($isa:expr, $k:ident => $call:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernels::Isa::Avx512($k) => $call,
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernels::Isa::Avx2($k) => $call,
            #[cfg(target_arch = "aarch64")]
            $crate::board::kernels::Isa::Neon($k) => $call,
            #[cfg(target_feature = "simd128")]
            $crate::board::kernels::Isa::Simd128($k) => $call,
            $crate::board::kernels::Isa::Portable($k) => $call,
        }
    };
}

/// Declares `fn name(k, arguments…)`, which runs `body(k, arguments…)` in a function compiled for
/// the instruction set of `k`. The features named here are the ones that the tokens detect.
#[macro_export]
macro_rules! per_isa {
    ($(#[$meta:meta])* $vis:vis fn $name:ident<K: $bound:path $(, const $constant:ident: $kind:ty)?>($($arg:ident: $type:ty),* $(,)?) $(-> $result:ty)? = $body:path) => {
        $(#[$meta])*
        #[inline(always)]
        #[allow(unsafe_code)]
        $vis fn $name<K: $bound $(, const $constant: $kind)?>(k: K, $($arg: $type),*) $(-> $result)? {
            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
                #[target_feature(enable = "avx512f,avx512dq,avx512cd,avx512bw,avx512vl")]
                #[inline(never)]
                fn avx512<K: $bound $(, const $constant: $kind)?>(k: K, $($arg: $type),*) $(-> $result)? {
                    $body(k, $($arg),*)
                }
                #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
                #[inline(never)]
                fn avx2<K: $bound $(, const $constant: $kind)?>(k: K, $($arg: $type),*) $(-> $result)? {
                    $body(k, $($arg),*)
                }
                if const { matches!(K::CPU, $crate::board::Cpu::Avx512) } {
                    // SAFETY: `k` exists only if the CPU has these features.
                    return unsafe { avx512::<K $(, $constant)?>(k, $($arg),*) };
                }
                if const { matches!(K::CPU, $crate::board::Cpu::Avx2) } {
                    // SAFETY: `k` exists only if the CPU has these features.
                    return unsafe { avx2::<K $(, $constant)?>(k, $($arg),*) };
                }
            }
            #[inline(never)]
            fn baseline<K: $bound $(, const $constant: $kind)?>(k: K, $($arg: $type),*) $(-> $result)? {
                $body(k, $($arg),*)
            }
            baseline::<K $(, $constant)?>(k, $($arg),*)
        }
    };
}

pub use {per_isa, with_kernels};
