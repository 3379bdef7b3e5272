//! Process trees on Windows: each child is in a job object, which all that it starts inherits.
//!
//! The system ends a job when its last handle is closed, so nothing outlives this process either.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr;

use windows_sys::Win32::Foundation::{FALSE, HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};
use windows_sys::core::BOOL;

pub use super::no_signals::*;

/// A child with all that it starts. Dropping it ends what is left of them.
pub(super) struct Tree {
    job: OwnedHandle,
}

impl Tree {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Tree)> {
        let tree = Tree { job: new_job()? };
        // Suspended, it can start nothing before it is in the job.
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        if let Err(error) = tree.adopt(&child) {
            let _ = child.kill();
            return Err(error);
        }
        Ok((child, tree))
    }

    fn adopt(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe {
            AssignProcessToJobObject(self.job.as_raw_handle(), child.as_raw_handle())
        })?;
        resume(child)
    }

    /// Ends the child and its descendants.
    pub(super) fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    /// There is no way to ask here, so this returns that they were not asked.
    #[cfg(feature = "commands")]
    pub(super) fn ask_to_end(&mut self) -> bool {
        false
    }

    /// Never, since nothing here stops a child that does.
    #[cfg(feature = "commands")]
    pub(super) fn wants_terminal(&self) -> bool {
        false
    }
}

fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: null asks for default security and no name, and the new handle has no other owner.
    let job = unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let size = size_of_val(&limits) as u32;
    // SAFETY: `limits` is the structure that this class names, and has this size.
    check(unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            ptr::from_ref(&limits).cast(),
            size,
        )
    })?;
    Ok(job)
}

/// Lets a suspended child run. The standard library does not give out its thread, so that is looked up.
fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the new handle has no other owner.
    let threads = unsafe { own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
    let mut entry =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: the snapshot is open, and `entry` has its size set.
    check(unsafe { Thread32First(threads.as_raw_handle(), &mut entry) })?;
    while entry.th32OwnerProcessID != child.id() {
        // SAFETY: as above.
        check(unsafe { Thread32Next(threads.as_raw_handle(), &mut entry) })?;
    }
    // SAFETY: the new handle has no other owner.
    let thread = unsafe { own(OpenThread(THREAD_SUSPEND_RESUME, FALSE, entry.th32ThreadID)) }?;
    // SAFETY: the handle is open.
    let count = unsafe { ResumeThread(thread.as_raw_handle()) };
    if count == u32::MAX { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Takes charge of what a call has just returned.
///
/// # Safety
/// Unless `handle` stands for an error, it must be open and have no other owner.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller has promised it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(result: BOOL) -> io::Result<()> {
    if result == FALSE { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The parent's job object already sees to that.
pub(crate) fn die_with_parent() {}

pub(crate) fn stdin_as_file() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}
