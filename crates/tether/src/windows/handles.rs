//! Safe wrappers for the Win32 calls on processes, threads and standard streams.

use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{
    CloseHandle, HANDLE_FLAG_INHERIT, INVALID_HANDLE_VALUE, SetHandleInformation, WAIT_FAILED, WAIT_OBJECT_0,
    WAIT_TIMEOUT,
};
use windows_sys::Win32::System::Console::{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::Threading::{
    INFINITE, OpenProcess, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME, WaitForMultipleObjects,
};

pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must come straight from a call that opens one.
pub unsafe fn own(handle: RawHandle) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: it is open, and nobody else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub fn open_process(pid: u32, access: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the handle is new.
    unsafe { own(OpenProcess(access, 0, pid)) }
}

/// The index of a process that has ended, or `None` after `limit`.
pub fn wait_for_any(processes: &[BorrowedHandle<'_>], limit: Option<Duration>) -> io::Result<Option<u32>> {
    let handles: Vec<_> = processes.iter().map(AsRawHandle::as_raw_handle).collect();
    let limit = limit.and_then(|limit| limit.as_millis().try_into().ok()).unwrap_or(INFINITE);
    // SAFETY: the handles are open, and the count is theirs.
    match unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, limit) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        WAIT_TIMEOUT => Ok(None),
        ended => Ok(Some(ended - WAIT_OBJECT_0)),
    }
}

/// Lets a process that was created suspended run. `Child` does not give its thread away.
pub fn resume(pid: u32) -> io::Result<()> {
    let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: each handle is new when it is owned and open when it is used; `entry` states its size.
    unsafe {
        let threads = own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        check(Thread32First(threads.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != pid {
            check(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
        let thread = own(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
        check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

pub fn set_inheritable(handle: RawHandle, inheritable: bool) -> io::Result<()> {
    let flags = if inheritable { HANDLE_FLAG_INHERIT } else { 0 };
    // SAFETY: the call checks the handle.
    check(unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, flags) })
}

/// Otherwise the guard would hold the server's streams open. `Command` gives the server copies.
pub fn keep_stdio_from_children() {
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        let _ = set_inheritable(stream, false);
    }
}

/// Lets go of stdin and stdout, so that the host notices when the server closes them.
pub fn release_stdio() {
    let mut not_to_close = vec![io::stderr().as_raw_handle()];
    let streams =
        [(STD_INPUT_HANDLE, io::stdin().as_raw_handle()), (STD_OUTPUT_HANDLE, io::stdout().as_raw_handle())];
    for (slot, handle) in streams {
        // SAFETY: nothing reads the slot or uses the handle again. Streams may share one, closed at most once.
        unsafe {
            SetStdHandle(slot, ptr::null_mut());
            if !handle.is_null() && !not_to_close.contains(&handle) {
                CloseHandle(handle);
            }
        }
        not_to_close.push(handle);
    }
}
