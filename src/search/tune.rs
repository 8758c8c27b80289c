//! Overrides for search constants while they are being tuned.
use std::sync::atomic::{AtomicI32, Ordering};
pub static T: [AtomicI32; 64] = [const { AtomicI32::new(i32::MIN) }; 64];
#[inline(always)]
pub fn t(i: usize, default: i32) -> i32 {
    let v = T[i].load(Ordering::Relaxed);
    if v == i32::MIN { default } else { v }
}
pub fn init() {
    if let Ok(s) = std::env::var("T") {
        for p in s.split(',').filter(|p| !p.is_empty()) {
            let (a, b) = p.split_once('=').unwrap();
            T[a.parse::<usize>().unwrap()].store(b.parse().unwrap(), Ordering::Relaxed);
        }
    }
}
