use std::ptr;

use serde_json::{Value, json};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::Threading::{
    OpenProcess, PEB, PROCESS_ALL_ACCESS, PROCESS_BASIC_INFORMATION, RTL_USER_PROCESS_PARAMETERS,
};

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtSuspendProcess(process: HANDLE) -> i32;
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub fn run(arguments: &[String]) {
    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let is_marked = |process: &&Process| process.environ().iter().any(|entry| *entry == *arguments[0]);
    // Windows starts these on a process's behalf, so they inherit the mark. They go by themselves.
    let is_helper =
        |process: &&Process| ["conhost.exe", "explorer.exe"].iter().any(|it| process.name() == *it);
    let mut marked = system.processes().values().filter(is_marked).filter(|it| !is_helper(it));

    if let [_, action, pid] = arguments {
        let process =
            marked.find(|process| process.pid().to_string() == *pid).expect("not the test's process");
        let act = if action == "suspend" { NtSuspendProcess } else { NtResumeProcess };
        // SAFETY: the call checks the handle.
        assert_eq!(unsafe { act(open(process)) }, 0);
        return;
    }
    let describe = |process: &Process| {
        let command = command_line(open(process))?.replace('"', "");
        let parent = process.parent().map(|parent| parent.as_u32());
        Some(json!({ "pid": process.pid().as_u32(), "ppid": parent, "command": command }))
    };
    println!("{}", marked.filter_map(describe).collect::<Value>());
}

fn open(process: &Process) -> HANDLE {
    // SAFETY: it takes no pointer. The handle closes as we exit.
    unsafe { OpenProcess(PROCESS_ALL_ACCESS, 0, process.pid().as_u32()) }
}

/// From the process's memory, since Wine 8 lacks the call that sysinfo uses. `None` if it has just ended.
fn command_line(process: HANDLE) -> Option<String> {
    let mut basics = PROCESS_BASIC_INFORMATION::default();
    let (place, size) = (ptr::from_mut(&mut basics).cast(), size_of_val(&basics) as u32);
    // SAFETY: `place` has room for `size` bytes.
    unsafe { NtQueryInformationProcess(process, ProcessBasicInformation, place, size, ptr::null_mut()) };
    let block: PEB = read(process, basics.PebBaseAddress, 1)?[0];
    let parameters: RTL_USER_PROCESS_PARAMETERS = read(process, block.ProcessParameters, 1)?[0];
    let line = parameters.CommandLine;
    Some(String::from_utf16_lossy(&read(process, line.Buffer, usize::from(line.Length) / 2)?))
}

fn read<Plain: Copy + Default>(process: HANDLE, from: *const Plain, count: usize) -> Option<Vec<Plain>> {
    let mut values = vec![Plain::default(); count];
    let (place, size) = (values.as_mut_ptr().cast(), size_of_val(&values[..]));
    // SAFETY: `place` has room for `size` bytes, and any bytes are valid for these types.
    (unsafe { ReadProcessMemory(process, from.cast(), place, size, ptr::null_mut()) } != 0).then_some(values)
}
