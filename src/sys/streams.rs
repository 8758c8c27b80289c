//! Whether standard output and standard error lead to one reader.

#[cfg(not(windows))]
pub(crate) fn are_merged() -> bool {
    use same_file::Handle;

    matches!((Handle::stdout(), Handle::stderr()), (Ok(out), Ok(err)) if out == err)
}

#[cfg(windows)]
#[allow(unsafe_code, reason = "a pipe on Windows has no file number to compare")]
pub(crate) fn are_merged() -> bool {
    use std::io::{stderr, stdout};
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::CompareObjectHandles;

    // SAFETY: the call takes any handles, even null or closed ones, and changes nothing.
    unsafe { CompareObjectHandles(stdout().as_raw_handle(), stderr().as_raw_handle()) != 0 }
}
