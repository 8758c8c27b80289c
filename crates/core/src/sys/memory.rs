//! Large zeroed blocks that cost nothing until they are touched.

use std::io;

#[cfg(any(unix, windows))]
type Block = memmap2::MmapMut;
/// WebAssembly has no mappings, only the heap.
#[cfg(not(any(unix, windows)))]
type Block = Box<[u8]>;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Memory for tables that are read at random. It asks for huge pages, because with small ones
/// most such reads also miss the TLB.
pub struct Pages {
    block: Block,
    start: usize,
    len: usize,
}

impl Pages {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let page = if len >= HUGE_PAGE && cfg!(target_os = "linux") { HUGE_PAGE } else { CACHE_LINE };
        // Room to begin at a page, and to end at one.
        let block = allocate(len.checked_add(2 * page).ok_or(io::ErrorKind::OutOfMemory)?)?;
        let start = block.as_ptr().addr().wrapping_neg() % page;
        #[cfg(target_os = "linux")]
        if page == HUGE_PAGE {
            // Only a hint: a kernel without huge pages refuses it.
            block.advise_range(memmap2::Advice::HugePage, start, len.next_multiple_of(HUGE_PAGE)).ok();
        }
        Ok(Self { block, start, len })
    }

    pub fn copy_of(bytes: &[u8]) -> io::Result<Self> {
        let mut pages = Self::zeroed(bytes.len())?;
        pages.bytes_mut().copy_from_slice(bytes);
        Ok(pages)
    }

    /// Aligned to a cache line at least.
    pub fn bytes(&self) -> &[u8] {
        &self.block[self.start..][..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.block[self.start..][..self.len]
    }
}

fn allocate(len: usize) -> io::Result<Block> {
    #[cfg(any(unix, windows))]
    return Block::map_anon(len);
    #[cfg(not(any(unix, windows)))]
    return bytemuck::try_zeroed_slice_box(len).map_err(|()| io::ErrorKind::OutOfMemory.into());
}
