//! Starting a process that can open no internet socket, and nor can any that it starts.

/// Only Linux can do this for another program without privileges. Elsewhere it just runs `start`.
#[cfg(not(target_os = "linux"))]
pub(crate) fn without_a_network<T: Send>(start: impl FnOnce() -> T + Send) -> T {
    start()
}

/// A filter holds for the thread that sets it and for what that starts, so it gets a thread of its own.
#[cfg(target_os = "linux")]
pub(crate) fn without_a_network<T: Send>(start: impl FnOnce() -> T + Send) -> T {
    let filtered = || {
        // A game's scripts are held back by their hooks too, so a kernel with no filters still plays it.
        let _ = refuse_sockets();
        start()
    };
    std::thread::scope(|scope| scope.spawn(filtered).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(target_os = "linux")]
fn refuse_sockets() -> Result<(), Box<dyn std::error::Error>> {
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    let of_family = |family: i32| {
        SeccompRule::new(vec![SeccompCondition::new(
            0,
            SeccompCmpArgLen::Dword,
            SeccompCmpOp::Eq,
            family as u64,
        )?])
    };
    let filter = SeccompFilter::new(
        [(libc::SYS_socket, vec![of_family(libc::AF_INET)?, of_family(libc::AF_INET6)?])].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(libc::ENETUNREACH as u32),
        std::env::consts::ARCH.try_into()?,
    )?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}
