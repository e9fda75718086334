//! Connects the UI to a [`UiHost`](crate::UiHost).

mod button_names;
mod description;
mod events;

use bevy::prelude::*;
use bevy::winit::{EventLoopProxyWrapper, WinitUserEvent};

use crate::session::StoryCatalog;

pub(super) fn plugin(app: &mut App) {
    let Some(host) = app
        .world()
        .resource::<StoryCatalog>()
        .config
        .ui_host
        .clone()
    else {
        return;
    };
    // A headless app has no event loop.
    if let Some(proxy) = app.world().get_resource::<EventLoopProxyWrapper>() {
        let proxy = (**proxy).clone();
        host.set_waker(Box::new(move || {
            _ = proxy.send_event(WinitUserEvent::WakeUp)
        }));
    }
    app.add_plugins((description::plugin, events::plugin));
}
