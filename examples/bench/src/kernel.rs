//! What the benchmark asks of Linux. On other systems it builds, and `main` refuses to run.

#[cfg(target_os = "linux")]
pub use linux::{cap_memory, cpu_time_of, cpu_time_of_children};
#[cfg(not(target_os = "linux"))]
pub use unsupported::{cap_memory, cpu_time_of, cpu_time_of_children};

#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;

    use anyhow::Result;
    use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
    use nix::sys::time::TimeValLike;
    use nix::time::ClockId;
    use nix::unistd::Pid;

    /// User and system time of all the threads of a process, ended ones too.
    pub fn cpu_time_of(process: u32) -> Result<Duration> {
        let clock = ClockId::pid_cpu_clock_id(Pid::from_raw(process.try_into()?))?;
        Ok(clock.now()?.into())
    }

    /// User and system time of the children that have been waited for.
    pub fn cpu_time_of_children() -> Result<Duration> {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let micros = (usage.user_time() + usage.system_time()).num_microseconds();
        Ok(Duration::from_micros(micros.try_into()?))
    }

    /// Limits the heap and the stacks of this process.
    pub fn cap_memory(bytes: u64) -> Result<()> {
        Ok(setrlimit(Resource::RLIMIT_DATA, bytes, bytes)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unsupported {
    use std::time::Duration;

    use anyhow::{Result, bail};

    pub fn cpu_time_of(_process: u32) -> Result<Duration> {
        bail!("this needs Linux")
    }

    pub fn cpu_time_of_children() -> Result<Duration> {
        bail!("this needs Linux")
    }

    pub fn cap_memory(_bytes: u64) -> Result<()> {
        bail!("this needs Linux")
    }
}
