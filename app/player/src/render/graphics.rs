//! Graphics start-up on machines that may lack a display, a GPU or a driver.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use anyhow::{Result, anyhow};

/// Held while the panic hook is replaced. Concurrent replacements would leave the silent hook
/// installed.
static PANIC_HOOK_LOCK: Mutex<()> = Mutex::new(());

/// Runs `add_plugins`, in which Bevy opens the display and the graphics device, and converts a
/// panic there to an error that lists the requirements.
pub(crate) fn initialize_graphics(add_plugins: impl FnOnce()) -> Result<()> {
    // WebAssembly cannot unwind, and the page needs the panic hook to report the failure.
    if cfg!(not(panic = "unwind")) {
        add_plugins();
        return Ok(());
    }
    let _guard = PANIC_HOOK_LOCK.lock();
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(add_plugins));
    panic::set_hook(hook);
    result.map_err(|payload| {
        let cause = (payload.downcast_ref::<String>().map(String::as_str))
            .or_else(|| payload.downcast_ref::<&str>().copied())
            .unwrap_or("the panic has no message");
        anyhow!(
            "graphics initialisation failed: {cause}\n\
             Picnic needs Vulkan, Metal or DirectX 12; Debian's `mesa-vulkan-drivers` renders \
             without a GPU. A window also requires a running display server."
        )
    })
}
